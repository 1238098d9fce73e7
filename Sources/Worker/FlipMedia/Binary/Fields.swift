import Posix

/// Bytes of a file's header, read as numbers and names. What lies outside them reads as zero or as nothing.
struct Fields {
  /// Indices are kept when a part is taken, so a part knows where it lies in the whole.
  let bytes: ArraySlice<UInt8>
  var isBigEndian = true

  /// No file is this long, and sums of such numbers cannot overflow.
  private static let greatestNumber: UInt64 = 1 << 48
  private static let nameLength = 4

  var count: Int { bytes.count }

  /// An unsigned number of `size` bytes.
  func number(at offset: Int, size: Int) -> Int {
    let digits = part(at: offset, count: size).bytes
    guard digits.count == size else { return 0 }
    let highestFirst = isBigEndian ? Array(digits) : digits.reversed()
    let value = highestFirst.reduce(UInt64(0)) { $0 << UInt8.bitWidth | UInt64($1) }
    return Int(min(value, Self.greatestNumber))
  }

  /// Four letters.
  func name(at offset: Int) -> String {
    String(decoding: part(at: offset, count: Self.nameLength).bytes, as: UTF8.self)
  }

  func part(at offset: Int, count: Int = .max) -> Fields {
    Fields(bytes: bytes.dropFirst(max(offset, 0)).prefix(max(count, 0)), isBigEndian: isBigEndian)
  }
}

/// A file, or bytes of one that are in memory.
protocol FieldSource {
  /// Up to `count` bytes, and fewer where the source ends.
  func fields(at offset: Int, count: Int, isBigEndian: Bool) throws -> Fields
}

extension Fields: FieldSource {
  func fields(at offset: Int, count: Int, isBigEndian: Bool) -> Fields {
    Fields(bytes: part(at: offset, count: count).bytes, isBigEndian: isBigEndian)
  }
}

extension AssetFile: FieldSource {
  /// The largest image file that is read into memory whole, in mebibytes.
  static let largestWholeImage = 1024

  /// Reads up to `count` bytes, and fewer where the file ends.
  func fields(at offset: Int, count: Int, isBigEndian: Bool = true) throws -> Fields {
    let available = min(count, try descriptor.status().size - offset)
    let bytes = available > 0 ? try descriptor.read(upTo: available, at: offset) : []
    return Fields(bytes: bytes[...], isBigEndian: isBigEndian)
  }
}
