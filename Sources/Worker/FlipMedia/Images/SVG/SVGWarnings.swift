import CMedia
import FlipJSON
import FlipPixels
import FlipProtocol
import FlipScene

/// Finds the *gaps* of an SVG, which are the parts that librsvg silently leaves out, and warns of each.
///
/// It follows embedded pictures and drawings too, and checks them against the job's limits, since librsvg would decode
/// them with none.
struct SVGWarnings {
  /// Each is the rest of a sentence that starts with the file's name.
  private(set) var warnings: [String] = []
  /// Whether it, or a drawing in it, has text, which is drawn in the installed fonts.
  private(set) var hasText = false
  private let limits: Limits
  /// How many drawings this one is embedded in.
  private let depth: Int
  private let isHuge: Bool
  /// The warnings of each `data:` URI that has been looked into.
  private var pictures: [String: [String]] = [:]
  private var drawings: [String: [String]] = [:]
  /// The warnings of hidden elements, under each id by which they can still be shown.
  private var hidden: [String: Set<String>] = [:]
  private var usedIDs: Set<String> = []

  private static let mostWarnings = 10
  private static let longestQuotedAddress = 100
  /// Besides pictures, these elements show what their address leads to.
  private static let including: Set = ["use", "include", "xml-stylesheet"]
  /// These act even in a layer that is hidden.
  private static let neverHidden: Set = ["style", "script", "animate", "animateTransform", "animateMotion", "set"]
  private static let animated = "is animated, and is drawn without its animations"

  /// Throws if an embedded picture is past a limit.
  init(in file: SVGFile, limits: Limits, depth: Int = 0) throws {
    try self.init(text: file.text, isHuge: file.isHuge, limits: limits, depth: depth)
    guard file.isEnlarged else { return }
    XMLNodes.visit(file.text, isHuge: isHuge) { node in
      if SVGViewBox.mayMisdraw(node) { warn(of: [SVGViewBox.warning]) }
    }
  }

  private init(text: [UInt8], isHuge: Bool, limits: Limits, depth: Int) throws {
    guard depth <= SVGLinks.deepest else { throw SVGLinks.tooDeep }
    self.limits = limits
    self.depth = depth
    self.isHuge = isHuge
    try XMLNodes.visit(text, isHuge: isHuge) { node in
      if node.name == "text" { hasText = true }
      let gaps = try self.gaps(in: node)
      guard let ids = node.hiddenUnder, !Self.neverHidden.contains(node.name) else { return warn(of: gaps) }
      for id in ids where !gaps.isEmpty { hidden[id, default: []].formUnion(gaps) }
    }
    for id in usedIDs.sorted() { warn(of: hidden[id]?.sorted() ?? []) }
  }

  private mutating func warn(of gaps: [String]) {
    for gap in gaps where warnings.count < Self.mostWarnings && !warnings.contains(gap) { warnings.append(gap) }
  }

  private mutating func gaps(in node: XMLNodes.Node) throws -> [String] {
    var found = Self.ownGaps(of: node)
    for (index, address) in node.hrefs.enumerated() where node.name != "a" {
      let isEmbeddedPicture = node.isPicture && Asset.isDataURI(address)
      let gaps = try isEmbeddedPicture ? self.gaps(inPicture: address) : self.gaps(behind: address)
      // Only the first address is warned of. All are held to the limits, since versions of librsvg differ in which
      // they take.
      if index == 0, node.isPicture || Self.including.contains(node.name) { found += gaps }
    }
    for style in node.styles {
      // Looking for one byte first is far quicker than looking for a string.
      if style.utf8.contains(UInt8(ascii: "(")), style.contains("var(--") {
        found.append("uses a CSS variable, which is not looked up; write its value in its place")
      }
      for address in SVGLinks.addresses(inStyle: style) {
        let gaps = try self.gaps(behind: address)
        // A font has its own warning.
        if !style.contains("@font-face") { found += gaps }
      }
    }
    return found
  }

  private static func ownGaps(of node: XMLNodes.Node) -> [String] {
    switch node.name {
    // Browsers too pass over one that needs an editor's own extension.
    case "foreignObject" where node.attributes["requiredExtensions"]?.contains("xhtml") ?? true:
      ["has a foreignObject, which is not drawn; export its text as SVG text or as outlines"]
    case "flowRoot" where !node.text.allSatisfy(\.isWhitespace):
      ["has flowed text, which is not drawn; convert it to plain text or to outlines"]
    case "textPath": ["has text on a path, which is not drawn; convert it to outlines"]
    case "animate", "animateTransform", "animateMotion", "set": [animated]
    case "script": ["has a script, which is not run"]
    case "style": styleRules.filter { node.text.contains($0.key) }.map(\.value)
    default: []
    }
  }

  private static let styleRules: KeyValuePairs = [
    "@keyframes": animated,
    "@import": "imports a style sheet, which is not opened; put its rules into the SVG",
    "@font-face": "brings a font of its own, for which an installed one stands in; convert its text to outlines",
  ]

  /// For an address that leads to a part of this drawing, to an embedded one, or outside.
  private mutating func gaps(behind address: String) throws -> [String] {
    if address.hasPrefix("#") { usedIDs.insert(String(address.dropFirst().prefix { !$0.isWhitespace })) }
    if address.isEmpty || address.hasPrefix("#") { return [] }
    guard Asset.isDataURI(address) else {
      let quoted = Suggestion.quote(address, limit: Self.longestQuotedAddress)
      return ["links to \(quoted), which is not opened or drawn; embed it in the SVG"]
    }
    if let known = drawings[address] { return known }
    guard let text = SVGLinks.markup(at: address) else { return [] }
    let inner = try SVGWarnings(text: text, isHuge: isHuge, limits: limits, depth: depth + 1)
    hasText = hasText || inner.hasText
    drawings[address] = inner.warnings
    return inner.warnings
  }

  private mutating func gaps(inPicture uri: String) throws -> [String] {
    if let known = pictures[uri] { return known }
    // A filter's picture may be a part of an embedded drawing.
    let isPart = uri.utf8.contains(UInt8(ascii: "#"))
    let gaps = try (isPart ? self.gaps(behind: uri) : []) + examine(embedded: uri)
    pictures[uri] = gaps
    return gaps
  }

  /// Throws if the picture is past a limit.
  private mutating func examine(embedded uri: String) throws -> [String] {
    let file = try? AssetFile(.dataURI(uri))
    let format = file.flatMap { try? ImageFormat(of: $0) }
    let image = file.flatMap { try? ImageFile($0) }
    do {
      try image?.checkSize(limits: limits)
    } catch let problem as Problem {
      throw Problem(problem.code, "holds a picture that \(problem.detail)")
    }
    var gaps: [String] = []
    if format == .svg, let file, let drawing = try? SVGFile(file) {
      let inner = try SVGWarnings(in: drawing, limits: limits, depth: depth + 1)
      hasText = hasText || inner.hasText
      gaps = inner.warnings
    }
    let pixels = try? image?.thumbnail()
    // Some versions of librsvg draw a part of such a picture, and others none of it.
    if image != nil, pixels == nil { return gaps + ["holds a cut-off or broken picture; embed it again"] }
    if try Self.shows(uri) { return gaps }
    // A picture may also be empty by design.
    if pixels?.isClear == true { return gaps }
    let kind = format.map { " (\($0.rawValue))" } ?? ""
    return gaps + ["holds a picture\(kind) that is not drawn; embed a whole PNG or JPEG, under its right media type"]
  }

  /// Asks librsvg itself, since what it can decode depends on its version and on what is installed.
  private static func shows(_ uri: String) throws -> Bool {
    guard let escaped = g_markup_escape_text(uri, -1) else { return false }
    defer { g_free(escaped) }
    let sample = """
      <svg xmlns="http://www.w3.org/2000/svg" width="64" height="64">\
      <image width="64" height="64" preserveAspectRatio="none" href="\(String(cString: escaped))"/></svg>
      """
    let file = try SVGFile(text: Array(sample.utf8))
    return (try? file.draw(region: Rect(origin: .zero, size: file.size), level: 0))?.isClear == false
  }
}

extension Bitmap {
  fileprivate var isClear: Bool { (0..<height).allSatisfy { y in (0..<width).allSatisfy { alpha(x: $0, y: y) == 0 } } }
}
