import CMedia
import FlipProtocol

/// Stands in for libxml2's guard against entities that grow without end, which is off for a huge text.
final class XMLEntities {
  private var areNested = false
  private var longest = 0
  private var wereAllRead = false

  private static let predefined = ["amp;", "lt;", "gt;", "quot;", "apos;"]
  /// In bytes.
  private static let largestExpansion = 1 << 30

  /// Throws unless the entities are flat and of a modest size. It reads only the declarations, and expands none.
  static func check(_ text: [UInt8]) throws {
    let entities = XMLEntities()
    entities.read(text)
    let remedy = "save it without entities, or make it smaller"
    if entities.areNested {
      throw Problem(.badInput, "is a very large SVG whose entities refer to other entities; \(remedy)")
    }
    guard entities.wereAllRead else { throw ImageFormat.svg.damage("its start is not well-formed XML") }
    let mostUses = text.count { $0 == UInt8(ascii: "&") }
    if entities.longest > 0, mostUses > largestExpansion / entities.longest {
      throw Problem(.badInput, "is a very large SVG that repeats long entities; \(remedy)")
    }
  }

  private func read(_ text: [UInt8]) {
    guard let parser = xmlNewParserCtxt() else { return }
    defer { xmlFreeParserCtxt(parser) }
    parser.pointee._private = Unmanaged.passUnretained(self).toOpaque()
    parser.pointee.sax.pointee.entityDecl = { parser, name, type, publicID, systemID, content in
      xmlSAX2EntityDecl(parser, name, type, publicID, systemID, content)
      XMLEntities.note(content.map { String(cString: $0) } ?? "", in: parser)
    }
    // The first is called after the declarations. The second ends the reading of a text that has none.
    parser.pointee.sax.pointee.externalSubset = { parser, _, _, _ in XMLEntities.finish(parser) }
    parser.pointee.sax.pointee.startElementNs = { parser, _, _, _, _, _, _, _, _ in XMLEntities.finish(parser) }
    text.withUnsafeBytes { bytes in
      let start = bytes.bindMemory(to: CChar.self).baseAddress
      xmlFreeDoc(xmlCtxtReadMemory(parser, start, Int32(clamping: bytes.count), nil, nil, XMLNodes.flags(isHuge: true)))
    }
  }

  /// A C callback captures nothing, so the parser carries this object.
  private static func owner(of parser: UnsafeMutableRawPointer?) -> XMLEntities? {
    parser?.assumingMemoryBound(to: xmlParserCtxt.self).pointee._private.map {
      Unmanaged<XMLEntities>.fromOpaque($0).takeUnretainedValue()
    }
  }

  private static func note(_ content: String, in parser: UnsafeMutableRawPointer?) {
    guard let entities = owner(of: parser) else { return }
    entities.longest = max(entities.longest, content.utf8.count)
    guard refersToOthers(Array(content.utf8)) else { return }
    entities.areNested = true
    finish(parser)
  }

  private static func finish(_ parser: UnsafeMutableRawPointer?) {
    owner(of: parser)?.wereAllRead = true
    xmlStopParser(parser?.assumingMemoryBound(to: xmlParserCtxt.self))
  }

  /// Whether it has `&name;` or `%name;`, or declares an entity itself.
  private static func refersToOthers(_ content: [UInt8]) -> Bool {
    content.indices.contains { index in
      let rest = content[(index + 1)...]
      switch Unicode.Scalar(content[index]) {
      case "&": return !predefined.contains { rest.starts(with: $0.utf8) }
      case "<": return rest.starts(with: "!ENTITY".utf8)
      case "%":
        let name = rest.prefix { $0 > UInt8(ascii: " ") && !"%;,)\"'".utf8.contains($0) }
        // No name starts with a digit, but an escape in an address may.
        guard let first = name.first, first > UInt8(ascii: "9") else { return false }
        return rest.dropFirst(name.count).first == UInt8(ascii: ";")
      default: return false
      }
    }
  }
}
