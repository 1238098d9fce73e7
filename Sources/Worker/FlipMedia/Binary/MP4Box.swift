/// A box of an MP4, MOV, HEIC or AVIF file: a length, a name of four letters, and a body that may hold more boxes.
struct MP4Box {
  /// Steps from one box to the next, from the start of a file or of another box's body.
  struct Walk<Failure: Error> {
    /// Where the next box starts. It lies past the end of the bytes if the last box was cut off.
    private(set) var offset = 0
    private let read: (_ offset: Int) throws(Failure) -> Fields

    /// `read` gives the bytes from an offset on, or at least a header's worth of them.
    fileprivate init(read: @escaping (_ offset: Int) throws(Failure) -> Fields) { self.read = read }

    /// Nil where no box starts, and then `offset` stays there.
    mutating func next() throws(Failure) -> MP4Box? {
      guard let box = MP4Box(try read(offset)) else { return nil }
      offset += box.length
      return box
    }
  }

  let name: String
  let length: Int
  /// With its header. It is shorter than `length` if not all of the box was read.
  let whole: Fields
  let body: Fields

  static let nameField = 4
  static let headerLength = 8
  /// A box whose length reads `longMark` has its true length in eight more bytes.
  private static let longHeaderLength = 16
  private static let longMark = 1
  /// Many bodies start with a byte for a version and three for flags.
  static let versionAndFlagsLength = 4

  /// The box at the start of `fields`, if there is one.
  init?(_ fields: Fields) {
    let shortLength = fields.number(at: 0, size: 4)
    let isLong = shortLength == Self.longMark
    length = isLong ? fields.number(at: Self.headerLength, size: 8) : shortLength
    guard length >= Self.headerLength, fields.count >= Self.headerLength else { return nil }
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
  static func all(in fields: Fields?) -> [MP4Box] {
    guard let fields else { return [] }
    var walk = Walk<Never> { fields.part(at: $0) }
    var boxes: [MP4Box] = []
    while let box = walk.next() { boxes.append(box) }
    return boxes
  }

  /// A walk over a file's outermost boxes. It reads only their headers, since a body may hold a whole film.
  static func walk(over file: AssetFile) -> Walk<any Error> {
    Walk<any Error> { try file.fields(at: $0, count: longHeaderLength) }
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
