/// A box of a HEIC or AVIF file: a length, a name of four letters, and a body that may hold more boxes.
struct HEIFBox {
  let name: String
  let length: Int
  /// With its header. It is shorter than `length` if not all of the box was read.
  let whole: Fields
  let body: Fields

  static let nameField = 4
  static let headerLength = 8
  /// A box whose length reads `longMark` has its true length in eight more bytes.
  static let longHeaderLength = 16
  private static let longMark = 1
  /// Many bodies start with a byte for a version and three for flags.
  static let versionAndFlagsLength = 4

  /// The box at the start of `fields`, if there is one.
  init?(_ fields: Fields) {
    let shortLength = fields.number(at: 0, size: 4)
    let isLong = shortLength == Self.longMark
    length = isLong ? fields.number(at: Self.headerLength, size: 8) : shortLength
    guard length >= Self.headerLength else { return nil }
    name = fields.name(at: Self.nameField)
    whole = fields.part(at: 0, count: length)
    body = whole.part(at: isLong ? Self.longHeaderLength : Self.headerLength)
  }

  var version: Int { body.number(at: 0, size: 1) }
  var flags: Int { body.number(at: 1, size: 3) }
  /// What follows the version and the flags.
  var content: Fields { body.part(at: Self.versionAndFlagsLength) }
  /// The size of an item's number in most boxes.
  var idSize: Int { version == 0 ? 2 : 4 }

  /// The boxes that follow one another from the start of `fields`.
  static func all(in fields: Fields?) -> [HEIFBox] {
    guard var rest = fields else { return [] }
    var boxes: [HEIFBox] = []
    while let box = HEIFBox(rest) {
      boxes.append(box)
      rest = rest.part(at: box.length)
    }
    return boxes
  }

  /// A box as it is written.
  static func bytes(named name: String, body: [UInt8]) -> [UInt8] {
    bytes(of: headerLength + body.count, size: 4) + name.utf8 + body
  }

  /// A number as it is written, with its highest byte first.
  static func bytes(of number: Int, size: Int) -> [UInt8] {
    withUnsafeBytes(of: number.bigEndian) { Array($0.suffix(size)) }
  }
}
