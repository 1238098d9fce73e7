import CMedia
import FlipProtocol
import Posix

/// A PBM, PGM, PPM or PFM file. libvips stumbles over some comments and spacing, and fills in missing samples, so it
/// gets a tidy file whose length is checked.
struct NetpbmFile: PixelFile {
  /// By the character after the P.
  private enum Kind: Character {
    case textBitmap = "1"
    case textGrey = "2"
    case textColour = "3"
    case bitmap = "4"
    case grey = "5"
    case colour = "6"
    case floatGrey = "f"
    case floatColour = "F"

    var isText: Bool { [.textBitmap, .textGrey, .textColour].contains(self) }
    var isBitmap: Bool { self == .textBitmap || self == .bitmap }
    var hasFloats: Bool { self == .floatGrey || self == .floatColour }
    var bands: Int { [.textColour, .colour, .floatColour].contains(self) ? 3 : 1 }
  }

  let header: PixelHeader
  private let file: AssetFile
  private let kind: Kind
  /// The width, the height and, unless it is a bitmap, the white or the scale.
  private let words: [String]
  /// Whether the header has what libvips would misread.
  private let isUntidy: Bool
  private let samplesStart: Int

  private static let longestHeader = 1 << 16
  private static let commentMark = UInt8(ascii: "#")

  init(_ file: AssetFile) throws {
    self.file = file
    var rest = try file.descriptor.read(upTo: Self.longestHeader, at: 0).dropFirst()
    guard let letter = rest.popFirst(), let kind = Kind(rawValue: Character(Unicode.Scalar(letter))) else {
      throw ImageFormat.unknown
    }
    let words = try Self.takeWords(kind.isBitmap ? 2 : 3, from: &rest)
    guard let width = Int32(words[0]), let height = Int32(words[1]), width > 0, height > 0 else {
      throw ImageFormat.netpbm.damage("its header gives no size")
    }
    self.kind = kind
    self.words = words
    let size = SIMD2(Int(width), Int(height))
    // One byte ends the header. A line feed after it is a sample, unless the file is just that much too long.
    let windowsLineEnd = "\r\n".utf8
    let lengthAfterLineEnd = try file.descriptor.status().size - rest.startIndex - windowsLineEnd.count
    let length = Self.samplesLength(kind: kind, size: size, white: Int(words.last ?? ""))
    let hasWindowsLineEnd = rest.starts(with: windowsLineEnd) && lengthAfterLineEnd == length
    samplesStart = rest.startIndex + (hasWindowsLineEnd ? windowsLineEnd.count : 1)
    let headerBytes = try file.descriptor.read(upTo: samplesStart, at: 0)
    isUntidy =
      headerBytes.contains(Self.commentMark) || headerBytes.contains(UInt8(ascii: "\r"))
      || headerBytes.last != UInt8(ascii: "\n")
    header = PixelHeader(size: size, hasAlpha: false, hasFloats: kind.hasFloats)
  }

  /// Takes the header's words, and the comments among them.
  private static func takeWords(_ count: Int, from rest: inout ArraySlice<UInt8>) throws -> [String] {
    var words: [String] = []
    while words.count < count {
      rest = rest.drop(while: isSpace)
      guard !rest.isEmpty else { throw ImageFormat.netpbm.damage("its header is not whole") }
      let word = rest.prefix { !isSpace($0) && $0 != commentMark }
      if !word.isEmpty { words.append(String(decoding: word, as: UTF8.self)) }
      rest = rest.dropFirst(word.count)
      if rest.first == commentMark { rest = rest.drop { !isLineEnd($0) } }
    }
    return words
  }

  /// The bytes of a row of one bit a pixel.
  private static func bitmapRowLength(width: Int) -> Int { (width + UInt8.bitWidth - 1) / UInt8.bitWidth }

  /// How many bytes the samples take. Nil if they are text, or too many to count.
  private static func samplesLength(kind: Kind, size: SIMD2<Int>, white: Int?) -> Int? {
    let rowLength: Int
    switch kind {
    case .bitmap: rowLength = bitmapRowLength(width: size.x)
    case .grey, .colour:
      let sampleLength = (white ?? 0) > Int(UInt8.max) ? 2 : 1
      rowLength = size.x * kind.bands * sampleLength
    case .floatGrey, .floatColour: rowLength = size.x * kind.bands * MemoryLayout<Float>.size
    case .textBitmap, .textGrey, .textColour: return nil
    }
    let (length, overflows) = rowLength.multipliedReportingOverflow(by: size.y)
    return overflows ? nil : length
  }

  private static func isSpace(_ byte: UInt8) -> Bool { byte <= UInt8(ascii: " ") }
  private static func isLineEnd(_ byte: UInt8) -> Bool { byte == UInt8(ascii: "\n") || byte == UInt8(ascii: "\r") }

  func load() throws -> Raster {
    let plain = try VipsFile(tidied(), as: .netpbm)
    // A PFM's rows run from the bottom up, and libvips leaves them so.
    if header.hasFloats { return try plain.load(["access": "random"]).applying("flip", ["direction": "vertical"]) }
    let image = try plain.load()
    let greatestSample = image.format == VIPS_FORMAT_USHORT ? Double(UInt16.max) : Double(UInt8.max)
    guard let white = image.number("ppm-max-value"), white > 0, white != greatestSample else { return image }
    return try image.applying("linear", ["a": "\(Double(UInt8.max) / white)", "b": "0.5", "uchar": "true"])
      .applying("copy", ["interpretation": image.bands == 1 ? "b-w" : "srgb"])
  }

  /// The file as libvips should get it. Throws if samples are missing that libvips would make up.
  private func tidied() throws -> Descriptor {
    let length = try file.descriptor.status().size
    if kind == .bitmap, length - samplesStart < Self.bitmapRowLength(width: header.size.x) * header.size.y {
      throw Self.cutOff
    }
    guard kind.isText || isUntidy else { return file.descriptor }
    let copy = try Descriptor.memoryFile()
    try copy.write("P\(kind.rawValue)\n\(words.joined(separator: " "))\n")
    if kind.isText {
      try copyTextSamples(to: copy)
    } else {
      try file.descriptor.copy(min(samplesStart, length)..<length, to: copy)
    }
    return copy
  }

  /// Leaves the comments out, and puts a space before each sample.
  private func copyTextSamples(to copy: Descriptor) throws {
    var count = 0
    var offset = samplesStart
    var inNumber = false
    var inComment = false
    while case let chunk = try file.descriptor.read(upTo: AssetFile.chunkLength, at: offset), !chunk.isEmpty {
      offset += chunk.count
      var tidy: [UInt8] = []
      for byte in chunk {
        inComment = byte == Self.commentMark || (inComment && !Self.isLineEnd(byte))
        let isDigit = !inComment && byte >= UInt8(ascii: "0") && byte <= UInt8(ascii: "9")
        if isDigit, !inNumber {
          count += 1
          tidy.append(UInt8(ascii: " "))
        }
        if isDigit { tidy.append(byte) }
        // A bitmap's samples need no spaces between them.
        inNumber = isDigit && !kind.isBitmap
      }
      try copy.write(tidy)
    }
    try copy.write("\n")
    guard count / kind.bands >= header.size.x * header.size.y else { throw Self.cutOff }
  }

  private static let cutOff = Problem(.badInput, "is a cut-off Netpbm file; copy or save it again")
}
