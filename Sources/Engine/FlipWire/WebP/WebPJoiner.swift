import FlipProtocol
import Posix

/// Makes one WebP of an animation's pieces. Equal frames become one longer frame, and if only one frame is left, the
/// file is a still, which more programs can open.
package struct WebPJoiner {
  private static let longestFile = Int(UInt32.max) - 1
  private static let longestDuration = (1 << 24) - 1
  private static let fileHeaderSize = 12
  private static let chunkHeaderSize = 8
  private static let featuresSize = 10
  private static let frameHeaderSize = 16
  /// The sizes in bytes of a chunk's length, of a place, a side or a duration, and of the number of plays.
  private static let lengthSize = 4
  private static let measureSize = 3
  private static let playsSize = 2
  private static let animationFlag: UInt8 = 0x02
  private static let alphaFlag: UInt8 = 0x10
  private static let noBlendingFlag: UInt8 = 0x02
  /// A lossless image of one clear pixel.
  private static let clearPixel: [UInt8] =
    Array("VP8L".utf8) + [13, 0, 0, 0] + [0x2f, 0, 0, 0, 0x10, 0x07, 0x10, 0x11, 0x11, 0x88, 0x88, 0xfe, 0x07, 0]

  private let file: Descriptor
  private let sizeLimit: Int
  private var canvas: (width: Int, height: Int, plays: Int?)?
  /// The latest frame, which is held back until its duration is known.
  private var pending: WebPRecord.Frame?
  private var hasAlpha = false
  private var length = 0

  /// `file` must be empty and seekable.
  package init(writingTo file: Descriptor) {
    self.init(writingTo: file, sizeLimit: Self.longestFile)
  }

  /// The same with a lower limit than the format's, which a test can reach.
  package init(writingTo file: Descriptor, sizeLimit: Int) {
    self.file = file
    self.sizeLimit = sizeLimit
  }

  /// Takes the next piece that `WebPPieceEncoder` made. Throws when it is damaged, or the file grows too large.
  package mutating func append(_ piece: [UInt8]) throws {
    var rest = piece[...]
    while !rest.isEmpty {
      switch try WebPRecord(takingFrom: &rest) {
      case .canvas(let width, let height, let plays):
        canvas = (width, height, plays)
      case .frame(let frame):
        try writePending()
        pending = frame
      case .pause(let milliseconds):
        guard let before = pending?.milliseconds, before < Int.max - milliseconds else { throw WebPRecord.damaged }
        pending?.milliseconds += milliseconds
      }
    }
  }

  /// Completes the file. Throws when there was no frame, or the file cannot be written.
  package mutating func finish() throws {
    guard let pending else { throw WebPRecord.damaged }
    guard length > 0 else { return try write(Array(pending.still)) }
    try writePending()
    try header().withUnsafeBytes { try file.write($0, at: 0) }
  }

  private mutating func writePending() throws {
    guard let frame = pending else { return }
    if length == 0 { try write(header()) }
    hasAlpha = hasAlpha || frame.hasAlpha
    // A time that is too long for one frame is shared evenly, so that no part is so short that a browser stretches it.
    let parts = (frame.milliseconds - 1) / Self.longestDuration + 1
    let share = frame.milliseconds / parts
    let longerParts = frame.milliseconds % parts
    for part in 0..<parts {
      let duration = part < longerParts ? share + 1 : share
      if part == 0 {
        try writeFrame(Self.imageChunks(of: frame.still), frame.columns, frame.rows, duration, Self.noBlendingFlag)
      } else {
        try writeFrame(Self.clearPixel[...], 0..<1, 0..<1, duration, 0)
      }
    }
  }

  private mutating func writeFrame(
    _ image: ArraySlice<UInt8>, _ columns: Range<Int>, _ rows: Range<Int>, _ duration: Int, _ flags: UInt8
  ) throws {
    var chunk = Array("ANMF".utf8)
    chunk.append(littleEndian: Self.frameHeaderSize + image.count, size: Self.lengthSize)
    // The format keeps half of a frame's place, and one less than its size.
    for number in [columns.lowerBound / 2, rows.lowerBound / 2, columns.count - 1, rows.count - 1, duration] {
      chunk.append(littleEndian: number, size: Self.measureSize)
    }
    chunk.append(flags)
    chunk += image
    try write(chunk)
  }

  /// A still's chunks of alpha and colour, without the headers before them.
  private static func imageChunks(of still: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    let chunks = still.dropFirst(fileHeaderSize)
    return chunks.starts(with: "VP8X".utf8) ? chunks.dropFirst(chunkHeaderSize + featuresSize) : chunks
  }

  /// What comes before the frames, for the file as it stands.
  private func header() throws -> [UInt8] {
    guard let canvas else { throw WebPRecord.damaged }
    var bytes = Array("RIFF".utf8)
    bytes.append(littleEndian: length - Self.chunkHeaderSize, size: Self.lengthSize)
    bytes += "WEBPVP8X".utf8
    bytes.append(littleEndian: Self.featuresSize, size: Self.lengthSize)
    bytes += [Self.animationFlag | (hasAlpha ? Self.alphaFlag : 0), 0, 0, 0]
    bytes.append(littleEndian: canvas.width - 1, size: Self.measureSize)
    bytes.append(littleEndian: canvas.height - 1, size: Self.measureSize)
    let clearBackground: [UInt8] = [0, 0, 0, 0]
    bytes += "ANIM".utf8
    bytes.append(littleEndian: clearBackground.count + Self.playsSize, size: Self.lengthSize)
    bytes += clearBackground
    bytes.append(littleEndian: min(canvas.plays ?? 0, Int(UInt16.max)), size: Self.playsSize)
    return bytes
  }

  private mutating func write(_ bytes: [UInt8]) throws {
    guard length + bytes.count <= sizeLimit else {
      let remedy = "lower its size, fps, duration or quality, or use mp4"
      throw Problem(.limitExceeded, "a webp holds at most 4 GiB", remedy: remedy, pointer: "/output")
    }
    try file.write(bytes)
    length += bytes.count
  }
}
