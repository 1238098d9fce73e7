import CMedia
import FlipProtocol

/// WOFF and WOFF2, which FreeType reads but HarfBuzz does not.
enum WebFont {
  /// The TrueType or OpenType font that a web font holds. Any other file is returned as it is.
  static func unwrapped(_ file: [UInt8]) throws -> [UInt8] {
    guard file.starts(with: "wOFF".utf8) || file.starts(with: "wOF2".utf8) else { return file }
    var library: FT_Library?
    guard FT_Init_FreeType(&library) == 0 else { throw Problem(.internalError, "FreeType did not start") }
    defer { FT_Done_FreeType(library) }
    let broken = Problem(.badInput, "is a cut-off or broken WOFF font; copy it again, or use TrueType or OpenType")
    return try file.withUnsafeBufferPointer { file in
      var face: FT_Face?
      guard FT_New_Memory_Face(library, file.baseAddress, file.count, 0, &face) == 0 else { throw broken }
      defer { FT_Done_Face(face) }
      // This tag asks for the whole font, which FreeType has unpacked by now.
      let wholeFont: FT_ULong = 0
      var length: FT_ULong = 0
      guard FT_Load_Sfnt_Table(face, wholeFont, 0, nil, &length) == 0 else { throw broken }
      var font = [UInt8](repeating: 0, count: Int(clamping: length))
      guard FT_Load_Sfnt_Table(face, wholeFont, 0, &font, &length) == 0 else { throw broken }
      return font
    }
  }
}
