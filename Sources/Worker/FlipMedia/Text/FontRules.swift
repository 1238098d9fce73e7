import CMedia
import Posix

/// Reads a file of Fontconfig's configuration.
enum FontRules {
  /// The elements that pick or change fonts. The others say where files are, which may differ between like machines.
  private static let names: Set = ["match", "alias", "selectfont"]

  /// The file's rules as XML. Empty if it cannot be read.
  static func text(of path: String) -> [UInt8] {
    guard let bytes = try? Descriptor.reading(path).readAll() else { return [] }
    let document = bytes.withUnsafeBytes { bytes in
      let start = bytes.bindMemory(to: CChar.self).baseAddress
      return xmlReadMemory(start, Int32(clamping: bytes.count), nil, nil, XMLNodes.flags(isHuge: false))
    }
    guard let document else { return [] }
    defer { xmlFreeDoc(document) }
    let buffer = xmlBufferCreate()
    defer { xmlBufferFree(buffer) }
    var next = xmlFirstElementChild(xmlDocGetRootElement(document))
    while let element = next {
      if names.contains(String(cString: element.pointee.name)) { xmlNodeDump(buffer, document, element, 0, 0) }
      next = xmlNextElementSibling(element)
    }
    return Array(UnsafeBufferPointer(start: xmlBufferContent(buffer), count: Int(xmlBufferLength(buffer))))
  }
}
