import FlipProtocol

/// A piece of an animated WebP is a row of these, which `WebPJoiner` makes into a file.
package enum WebPRecord {
  /// An image that replaces a part of the canvas. It begins at an even column and row.
  package struct Frame {
    let columns: Range<Int>
    let rows: Range<Int>
    var milliseconds: Int
    let hasAlpha: Bool
    /// The image, as a whole WebP file.
    let still: ArraySlice<UInt8>

    package init(columns: Range<Int>, rows: Range<Int>, milliseconds: Int, hasAlpha: Bool, still: ArraySlice<UInt8>) {
      self.columns = columns
      self.rows = rows
      self.milliseconds = milliseconds
      self.hasAlpha = hasAlpha
      self.still = still
    }
  }

  /// The first record. `plays` is nil for ever.
  case canvas(width: Int, height: Int, plays: Int?)
  case frame(Frame)
  /// A frame that equals the one before.
  case pause(milliseconds: Int)

  /// A record is its kind, that kind's numbers, and for a frame its image.
  private enum Kind: Int {
    case canvas, frame, pause
  }

  /// In bytes.
  private static let numberSize = 5
  private static let largestNumber = (1 << (8 * numberSize)) - 1
  /// Stands for the `plays` of an animation that never stops, as it does in a WebP.
  private static let endlessPlays = 0

  static let damaged = Problem(.encoderFailed, "a worker sent a damaged piece of a webp")

  /// Appends the record to a piece.
  package func append(to piece: inout [UInt8]) {
    func append(_ kind: Kind, _ numbers: [Int]) {
      for number in [kind.rawValue] + numbers {
        piece.append(littleEndian: min(number, Self.largestNumber), size: Self.numberSize)
      }
    }
    switch self {
    case .canvas(let width, let height, let plays):
      append(.canvas, [width, height, plays ?? Self.endlessPlays])
    case .frame(let frame):
      let box = [frame.columns.lowerBound, frame.columns.count, frame.rows.lowerBound, frame.rows.count]
      append(.frame, box + [frame.milliseconds, frame.hasAlpha ? 1 : 0, frame.still.count])
      piece += frame.still
    case .pause(let milliseconds):
      append(.pause, [milliseconds])
    }
  }

  /// Takes the first record off a piece.
  init(takingFrom piece: inout ArraySlice<UInt8>) throws {
    func take(_ count: Int) throws -> ArraySlice<UInt8> {
      guard count <= piece.count else { throw Self.damaged }
      defer { piece = piece.dropFirst(count) }
      return piece.prefix(count)
    }
    func number() throws -> Int { try take(Self.numberSize).reversed().reduce(0) { $0 << 8 | Int($1) } }
    func range() throws -> Range<Int> {
      let start = try number()
      return try start..<start + number()
    }
    switch Kind(rawValue: try number()) {
    case .canvas:
      let width = try number()
      let height = try number()
      let plays = try number()
      self = .canvas(width: width, height: height, plays: plays == Self.endlessPlays ? nil : plays)
    case .frame:
      self = try .frame(
        Frame(columns: range(), rows: range(), milliseconds: number(), hasAlpha: number() == 1, still: take(number())))
    case .pause:
      self = .pause(milliseconds: try number())
    case nil:
      throw Self.damaged
    }
  }
}

extension [UInt8] {
  /// Appends a number's lowest `size` bytes, the lowest first.
  package mutating func append(littleEndian number: Int, size: Int) {
    for place in 0..<size { append(UInt8(truncatingIfNeeded: number >> (8 * place))) }
  }
}
