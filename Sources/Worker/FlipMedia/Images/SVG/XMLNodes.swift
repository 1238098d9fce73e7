import CMedia

/// Reads the elements of XML. It loads no DTD and no outside entity.
enum XMLNodes {
  /// An element, or a processing instruction. Names have no prefix.
  struct Node {
    let name: String
    /// All but `href`.
    var attributes: [String: String] = [:]
    /// Each `href`, with or without a prefix. The one that counts is first.
    var hrefs: [String] = []
    /// The content of a `style` or `flowRoot` element. Empty for any other.
    var text = ""
    /// The content of an element that holds nothing but text.
    var leafText = ""
    /// How many elements lie around it.
    var depth = 0
    /// Nil unless it lies under `display: none`. Then these are the ids by which another element can still show it.
    var hiddenUnder: [String]?
  }

  /// The parser's options.
  static func flags(isHuge: Bool) -> Int32 {
    let options = [XML_PARSE_NONET, XML_PARSE_NOERROR, XML_PARSE_NOWARNING] + (isHuge ? [XML_PARSE_HUGE] : [])
    return options.reduce(0) { $0 | Int32($1.rawValue) }
  }

  /// The text as a tree, which the caller frees. libxml2's streaming reader would take a time that grows with the square
  /// of an attribute's length.
  static func parse(_ text: [UInt8], isHuge: Bool) -> xmlDocPtr? {
    let flags = flags(isHuge: isHuge)
    return text.withUnsafeBytes { bytes in
      xmlReadMemory(bytes.bindMemory(to: CChar.self).baseAddress, Int32(clamping: bytes.count), nil, nil, flags)
    }
  }

  /// Visits the nodes in the order in which they are written. Those in an entity are visited where it is first used.
  static func visit(_ text: [UInt8], isHuge: Bool, _ visit: (Node) throws -> Void) rethrows {
    guard let document = parse(text, isHuge: isHuge) else { return }
    defer { xmlFreeDoc(document) }
    // A stack of its own, since a huge text may nest too deeply for recursion.
    var waiting: [(xmlNodePtr?, hiddenUnder: [String]?, depth: Int)] = [(document.pointee.children, nil, 0)]
    var entities: Set<xmlEntityPtr> = []
    while let (next, hiddenUnder, depth) = waiting.popLast() {
      guard let node = next else { continue }
      waiting.append((node.pointee.next, hiddenUnder, depth))
      switch node.pointee.type {
      case XML_PI_NODE: try visit(instruction(node))
      case XML_DTD_NODE: waiting.append((node.pointee.children, nil, depth))
      case XML_ATTRIBUTE_DECL: try visit(defaultAttribute(node))
      case XML_ENTITY_REF_NODE:
        guard let entity = xmlGetDocEntity(document, node.pointee.name), entities.insert(entity).inserted else { break }
        // Another use of it may not be hidden.
        waiting.append((entity.pointee.children, nil, depth))
      case XML_ELEMENT_NODE:
        var element = element(node, hiddenUnder: hiddenUnder)
        element.depth = depth
        try visit(element)
        waiting.append((node.pointee.children, element.hiddenUnder, depth + 1))
      default: break
      }
    }
  }

  /// In an entity, libxml2 may leave a name its prefix.
  static func localName(_ name: UnsafePointer<xmlChar>?) -> String {
    String(string(name).split(separator: ":").last ?? "")
  }

  private static func string(_ text: UnsafePointer<xmlChar>?) -> String { text.map { String(cString: $0) } ?? "" }

  static func string(freeing text: UnsafeMutablePointer<xmlChar>?) -> String {
    defer { free(text) }
    return string(text)
  }

  private static func element(_ element: xmlNodePtr, hiddenUnder: [String]?) -> Node {
    var node = Node(name: localName(element.pointee.name))
    if ["style", "flowRoot"].contains(node.name) { node.text = string(freeing: xmlNodeGetContent(element)) }
    if let child = element.pointee.children?.pointee, child.type == XML_TEXT_NODE, child.next == nil {
      node.leafText = string(child.content)
    }
    var next = element.pointee.properties
    while let attribute = next {
      let value = string(freeing: xmlNodeListGetString(element.pointee.doc, attribute.pointee.children, 1))
      let name = localName(attribute.pointee.name)
      if name == "href" {
        // One with no prefix goes before `xlink:href`.
        let place = attribute.pointee.ns == nil ? 0 : node.hrefs.count
        node.hrefs.insert(SVGLinks.tidied(value), at: place)
      } else {
        node.attributes[name] = value
      }
      next = attribute.pointee.next
    }
    if hiddenUnder != nil || hidesItself(node) {
      var ids = hiddenUnder ?? []
      if let id = node.attributes["id"] { ids.append(id) }
      node.hiddenUnder = ids
    }
    return node
  }

  private static func hidesItself(_ node: Node) -> Bool {
    let rules = node.attributes["style"]?.filter { !$0.isWhitespace }.split(separator: ";")
    guard let rule = rules?.last(where: { $0.hasPrefix("display:") }) else {
      return node.attributes["display"] == "none"
    }
    return rule.hasPrefix("display:none")
  }

  /// A DTD can give an attribute to every element of a name. This is such an element, which may never be shown.
  private static func defaultAttribute(_ declaration: xmlNodePtr) -> Node {
    let attribute = UnsafeRawPointer(declaration).assumingMemoryBound(to: xmlAttribute.self).pointee
    guard let value = attribute.defaultValue else { return Node(name: "") }
    var node = Node(name: localName(attribute.elem), hiddenUnder: [])
    if localName(attribute.name) == "href" {
      node.hrefs = [SVGLinks.tidied(string(value))]
    } else {
      node.attributes[localName(attribute.name)] = string(value)
    }
    return node
  }

  private static func instruction(_ instruction: xmlNodePtr) -> Node {
    var node = Node(name: string(instruction.pointee.name))
    let parts = string(instruction.pointee.content).split { $0 == "\"" || $0 == "'" }
    for (before, value) in zip(parts, parts.dropFirst()) where before.hasSuffix("href=") {
      node.hrefs.append(SVGLinks.tidied(String(value)))
    }
    return node
  }
}
