import FlipProtocol
import FlipScene

/// The addresses by which an SVG refers to pictures, to other drawings and to its own parts.
enum SVGLinks {
  /// How many drawings may be embedded one in another.
  static let deepest = 8
  static let tooDeep = Problem(.badInput, "holds SVGs more than \(deepest) deep")

  /// An address as a reader of URLs sees it, with no spaces before it and no tabs or line breaks in it.
  static func tidied(_ address: String) -> String {
    let bytes = Array(address.utf8).drop { $0 <= UInt8(ascii: " ") }
    let kept = bytes.filter { $0 != UInt8(ascii: "\t") && $0 != UInt8(ascii: "\n") && $0 != UInt8(ascii: "\r") }
    return String(decoding: kept, as: UTF8.self)
  }

  /// What each `url()` holds. That of `@namespace` is a name, and leads nowhere.
  static func addresses(inStyle style: String) -> [String] {
    guard style.utf8.contains(UInt8(ascii: "(")) else { return [] }
    let pieces = style.split(separator: "url(", omittingEmptySubsequences: false)
    return zip(pieces, pieces.dropFirst()).compactMap { before, after in
      let statement = before.reversed().prefix { !";{}".contains($0) }
      if String(statement.reversed()).contains("@namespace") { return nil }
      let rest = after.drop(while: \.isWhitespace)
      guard let quote = rest.first, "'\"".contains(quote) else { return tidied(String(rest.prefix { $0 != ")" })) }
      return tidied(String(rest.dropFirst().prefix { $0 != quote }))
    }
  }

  /// The markup in a `data:` URI, unpacked. Nil for any other address or content.
  static func markup(at address: String) -> [UInt8]? {
    guard Asset.isDataURI(address) else { return nil }
    let uri = String(decoding: address.utf8.prefix { $0 != UInt8(ascii: "#") }, as: UTF8.self)
    guard let file = try? AssetFile(.dataURI(uri)), (try? ImageFormat(of: file)) == .svg else { return nil }
    return try? SVGFile.markup(of: file)
  }

  /// Throws if the entities of a huge drawing could grow without end. librsvg reads the drawings that it embeds with
  /// the guards off too.
  static func checkEntities(in text: [UInt8], depth: Int = 0) throws {
    guard depth <= deepest else { throw tooDeep }
    try XMLEntities.check(text)
    try XMLNodes.visit(text, isHuge: true) { node in
      // A picture is read as a drawing only under a drawing's media type.
      let hrefs = node.hrefs.filter { address in
        guard node.isPicture else { return true }
        let mediaType = address.prefix { $0 != "," }
        return mediaType.lowercased().contains("svg")
      }
      for address in hrefs + node.styles.flatMap(addresses(inStyle:)) {
        if let inner = markup(at: address) { try checkEntities(in: inner, depth: depth + 1) }
      }
    }
  }
}

extension XMLNodes.Node {
  var isPicture: Bool { name == "image" || name == "feImage" }

  /// The texts that may hold CSS. A path's data holds none, and can be very long.
  var styles: [String] {
    let values = attributes.filter { $0.key != "d" && !$0.key.hasPrefix("data-") }.sorted { $0.key < $1.key }
    return values.map(\.value) + (name == "style" ? [text] : [])
  }
}
