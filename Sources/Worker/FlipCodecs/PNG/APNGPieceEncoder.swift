import FlipPixels

/// A piece of an animated PNG. Each frame replaces the box that changed. The file is its pieces one after another.
package final class APNGPieceEncoder: PieceEncoder {
  private static let keepsCanvas: UInt8 = 0
  private static let replacesPixels: UInt8 = 0
  private static let playsForEver = 0
  private static let millisecondsPerSecond = 1000
  /// In milliseconds. A delay that fits none of them is given in seconds.
  private static let fineDelayUnits = [1, 10, 100]

  private let piece: Piece
  private let settings: CodecSettings
  private var changes: ChangeTracker
  private var chunks = PNGChunks()
  private var framesAdded = 0

  package init(_ piece: Piece, settings: CodecSettings, previous: Pixels?) throws {
    self.piece = piece
    self.settings = settings
    changes = ChangeTracker(previous: previous)
    guard piece.beginsFile else { return }
    chunks.begin(width: piece.width, height: piece.height, channels: piece.channels)
    chunks.add("acTL") { body in
      body.append(bigEndian: piece.frameCount, size: 4)
      body.append(bigEndian: min(piece.plays ?? Self.playsForEver, Int(Int32.max)), size: 4)
    }
  }

  package func add(_ frame: Pixels, changed: PixelBox?) throws {
    let index = piece.frames.lowerBound + framesAdded
    let box = changes.advance(to: frame, within: changed) ?? .topLeftPixel
    let delay = Self.fraction(ofMilliseconds: piece.ticks[framesAdded])
    // A frame's control chunk and its pixels each take the next sequence number. The first frame's pixels take none.
    let controlNumber = max(2 * index - 1, 0)
    let pixelsNumber = index == 0 ? nil : controlNumber + 1
    chunks.add("fcTL") { body in
      for number in [controlNumber, box.width, box.height, box.left, box.top] {
        body.append(bigEndian: number, size: 4)
      }
      body.append(bigEndian: delay.numerator, size: 2)
      body.append(bigEndian: delay.denominator, size: 2)
      body += [Self.keepsCanvas, Self.replacesPixels]
    }
    let part = frame.cropped(to: box)
    try chunks.add(part, channels: piece.channels, effort: settings.effort, sequenceNumber: pixelsNumber)
    framesAdded += 1
  }

  package func finish() throws -> [UInt8] {
    if piece.endsFile { chunks.end() }
    return chunks.bytes
  }

  /// A delay in seconds, in the finest unit in which it fits 16 bits.
  private static func fraction(ofMilliseconds milliseconds: Int) -> (numerator: Int, denominator: Int) {
    let most = Int(UInt16.max)
    let unit = fineDelayUnits.first { milliseconds / $0 < most } ?? millisecondsPerSecond
    let units = (milliseconds + unit / 2) / unit
    return (min(units, most), millisecondsPerSecond / unit)
  }
}
