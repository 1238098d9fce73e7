import CMedia

/// Enlarges a view box that is too small for librsvg, such as that of a map in degrees.
///
/// With a side under 1/256, newer versions draw nothing, and older ones lose parts. So the box and all that is
/// drawn in it are scaled up together. That leaves shapes as they are, but not all that `mayMisdraw` lists.
enum SVGViewBox {
  static let warning = """
    has a view box so small that its styles, gradients, masks and inner drawings may come out wrong; \
    save it in larger units
    """

  /// A little over 1/256, which librsvg compares after rounding.
  private static let shortestSide = 0.004
  /// A style sheet sees the group that scales, and the others have lengths or boxes that are left as they are.
  private static let fragile: Set = [
    "style", "svg", "symbol", "mask", "pattern", "marker", "filter", "linearGradient", "radialGradient",
  ]
  /// Elements whose percentages are of the view box. Those of any other are of something else, as are those inside it.
  private static let placed: Set = [
    "g", "a", "switch", "defs", "clipPath", "svg", "use", "image", "text", "tspan", "path", "rect", "circle", "ellipse",
    "line", "polyline", "polygon",
  ]
  private static let lengths = [
    "x", "y", "width", "height", "cx", "cy", "r", "rx", "ry", "x1", "y1", "x2", "y2", "dx", "dy", "stroke-width",
  ]

  /// The drawing with its box enlarged. Nil if the box is large enough, or is truly empty.
  static func enlarging(_ box: RsvgRectangle, in text: [UInt8], isHuge: Bool) -> [UInt8]? {
    let side = min(box.width, box.height)
    guard side > 0, side < shortestSide, let document = XMLNodes.parse(text, isHuge: isHuge) else { return nil }
    defer { xmlFreeDoc(document) }
    guard let root = xmlDocGetRootElement(document), let group = xmlNewNode(root.pointee.ns, "g") else { return nil }
    let factor = 1 / side
    while let child = root.pointee.children {
      xmlUnlinkNode(child)
      xmlAddChild(group, child)
    }
    xmlAddChild(root, group)
    xmlSetProp(group, "transform", "scale(\(factor))")
    xmlSetProp(root, "viewBox", [box.x, box.y, box.width, box.height].map { "\($0 * factor)" }.joined(separator: " "))
    dividePercentages(below: group, by: factor)

    var bytes: UnsafeMutablePointer<xmlChar>?
    var count: Int32 = 0
    xmlDocDumpMemory(document, &bytes, &count)
    defer { free(bytes) }
    return bytes.map { Array(UnsafeBufferPointer(start: $0, count: Int(count))) }
  }

  /// Whether a node of a drawing whose box is enlarged may then look different.
  static func mayMisdraw(_ node: XMLNodes.Node) -> Bool {
    if node.attributes["style"]?.contains("%") == true { return true }
    let isRoot = node.depth == 0
    return isRoot ? node.attributes["stroke-width"]?.contains("%") == true : fragile.contains(node.name)
  }

  /// A percentage grows with the box, and would then be scaled a second time.
  private static func dividePercentages(below group: xmlNodePtr, by factor: Double) {
    var waiting = [xmlFirstElementChild(group)]
    while let next = waiting.popLast() {
      guard let element = next else { continue }
      waiting.append(xmlNextElementSibling(element))
      let name = XMLNodes.localName(element.pointee.name)
      guard placed.contains(name) else { continue }
      for key in lengths {
        let value = XMLNodes.string(freeing: xmlGetProp(element, key))
        guard value.hasSuffix("%"), let percent = Double(value.dropLast()) else { continue }
        xmlSetProp(element, key, "\(percent / factor)%")
      }
      // An inner drawing has a box of its own.
      if name != "svg" { waiting.append(xmlFirstElementChild(element)) }
    }
  }
}
