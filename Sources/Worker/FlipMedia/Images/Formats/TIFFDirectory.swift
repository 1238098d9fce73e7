/// The tags of one page of a TIFF, or of a part of EXIF. libtiff would not do: it reports an unlabelled channel as a
/// spare one.
struct TIFFDirectory {
  enum Tag: Int {
    case appleContentIdentifier = 17
    case subfileType = 254
    case width = 256
    case height = 257
    case bitsPerSample = 258
    case orientation = 274
    case samplesPerPixel = 277
    case planarConfiguration = 284
    case timeWritten = 306
    case extraSamples = 338
    case sampleFormat = 339
    case exifDirectory = 34665
    case profile = 34675
    case timeTaken = 36867
    case timeDigitized = 36868
    case zoneWritten = 36880
    case zoneTaken = 36881
    case zoneDigitized = 36882
    case makerNote = 37500
    case fractionWritten = 37520
    case fractionTaken = 37521
    case fractionDigitized = 37522
    case pixelWidth = 40962
    case pixelHeight = 40963
  }

  private let file: any FieldSource
  private let isBigEndian: Bool
  /// Of an offset: 4 bytes, or 8 in BigTIFF.
  private let wordSize: Int
  private var entries = Fields(bytes: [])
  private var entryCount = 0

  private static let bigTIFFVersion = 43
  /// Of SHORT, LONG, IFD, LONG8 and IFD8, by their codes.
  private static let sizesOfTypes = [3: 2, 4: 4, 13: 4, 16: 8, 18: 8]
  private static let mostValues = 1 << 20
  private static let mostEntries = 4096
  private static let longestText = 256

  private static let longestHeader = 16
  /// An entry is a tag and a type of two bytes each, and then two words: a count, and the values or their offset.
  private static let typeField = 2
  private static let countField = 4

  private var entrySize: Int { Self.countField + 2 * wordSize }

  init(firstOf file: any FieldSource) throws {
    self.file = file
    isBigEndian = try file.fields(at: 0, count: 1, isBigEndian: true).bytes.first == UInt8(ascii: "M")
    let start = try file.fields(at: 0, count: Self.longestHeader, isBigEndian: isBigEndian)
    let version = start.number(at: 2, size: 2)
    wordSize = version == Self.bigTIFFVersion ? 8 : 4
    try read(at: start.number(at: wordSize, size: wordSize))
  }

  /// A directory with no header before it.
  init(at offset: Int, in fields: Fields) throws {
    file = fields
    isBigEndian = fields.isBigEndian
    wordSize = 4
    try read(at: offset)
  }

  private mutating func read(at offset: Int) throws {
    let countSize = wordSize == 8 ? 8 : 2
    let count = try file.fields(at: offset, count: countSize, isBigEndian: isBigEndian).number(at: 0, size: countSize)
    entryCount = min(count, Self.mostEntries)
    entries = try file.fields(
      at: offset + countSize, count: entryCount * entrySize + wordSize, isBigEndian: isBigEndian)
  }

  /// The page after this one, if there is one.
  func next() throws -> TIFFDirectory? { try directory(at: entries.number(at: entryCount * entrySize, size: wordSize)) }

  /// The directory that a tag points to.
  func directory(_ tag: Tag) throws -> TIFFDirectory? { try directory(at: number(tag) ?? 0) }

  private func directory(at offset: Int) throws -> TIFFDirectory? {
    guard offset > 0 else { return nil }
    var other = self
    try other.read(at: offset)
    return other.entryCount > 0 ? other : nil
  }

  func bytes(_ tag: Tag) throws -> [UInt8] { try numbers(tag).map(UInt8.init(truncatingIfNeeded:)) }

  /// Nil when the tag is missing or empty.
  func text(_ tag: Tag) throws -> String? {
    let letters = try bytes(tag).prefix(Self.longestText).prefix { $0 != 0 }
    return letters.isEmpty ? nil : String(decoding: letters, as: UTF8.self)
  }

  func number(_ tag: Tag) throws -> Int? { try numbers(tag).first }

  /// Empty when the tag is missing.
  func numbers(_ tag: Tag) throws -> [Int] {
    let all = (0..<entryCount).lazy.map { entries.part(at: $0 * entrySize, count: entrySize) }
    guard let entry = all.first(where: { $0.number(at: 0, size: 2) == tag.rawValue }) else { return [] }
    let size = Self.sizesOfTypes[entry.number(at: Self.typeField, size: 2)] ?? 1
    let count = min(entry.number(at: Self.countField, size: wordSize), Self.mostValues)
    var values = entry.part(at: Self.countField + wordSize)
    if count * size > wordSize {
      values = try file.fields(at: values.number(at: 0, size: wordSize), count: count * size, isBigEndian: isBigEndian)
    }
    return (0..<count).map { values.number(at: $0 * size, size: size) }
  }
}
