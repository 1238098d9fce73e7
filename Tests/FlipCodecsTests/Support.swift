import FlipCodecs
import FlipPixels

/// A frame that owns its bytes.
struct Picture: Equatable {
  let width: Int
  let height: Int
  let bytes: [UInt8]

  init(width: Int, height: Int, pixel: (_ x: Int, _ y: Int) -> [UInt8]) {
    self.width = width
    self.height = height
    bytes = (0..<width * height).flatMap { pixel($0 % width, $0 / width) }
  }

  var channels: Int { bytes.count / (width * height) }

  func withPixels<Result>(_ body: (Pixels) throws -> Result) rethrows -> Result {
    try bytes.withUnsafeBytes { try body(Pixels($0, width: width, height: height, channels: channels)) }
  }
}

/// The same numbers in every run.
struct Noise {
  private var state: UInt64 = 1

  mutating func next(below limit: Int) -> Int {
    state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
    return Int(state >> 33) % limit
  }
}

/// Encodes an animation as the workers would, each piece with an encoder of its own.
func pieces(
  of frames: [Picture], by type: any PieceEncoder.Type, length: Int, ticks: Int = 40, plays: Int? = nil,
  settings: CodecSettings = CodecSettings()
) throws -> [[UInt8]] {
  try stride(from: 0, to: frames.count, by: length).map { start in
    let range = start..<min(start + length, frames.count)
    let first = frames[0]
    let piece = Piece(
      width: first.width, height: first.height, channels: first.channels, frames: range, frameCount: frames.count,
      ticks: range.map { _ in ticks }, plays: plays)
    let encoder =
      start == 0
      ? try type.init(piece, settings: settings, previous: nil)
      : try frames[start - 1].withPixels { try type.init(piece, settings: settings, previous: $0) }
    let whole = PixelBox(width: first.width, height: first.height)
    for index in range {
      let isSame = index > 0 && frames[index] == frames[index - 1]
      try frames[index].withPixels { try encoder.add($0, changed: isSame ? nil : whole) }
    }
    return try encoder.finish()
  }
}

extension ArraySlice<UInt8> {
  mutating func take(_ count: Int) -> ArraySlice<UInt8> {
    defer { removeFirst(count) }
    return prefix(count)
  }

  /// Takes a number whose lowest byte is first.
  mutating func takeNumber(size: Int) -> Int { take(size).reversed().reduce(0) { $0 << 8 | Int($1) } }
}
