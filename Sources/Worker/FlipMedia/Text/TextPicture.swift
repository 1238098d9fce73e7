import FlipPixels
import FlipScene

/// What of a text is drawn.
struct TextInk {
  var runs: [LineBlock.Run] = []
  var plate: Rect?
}

/// A text set in a box, or a slice of it, as a pyramid. A pixel of level 0 is a point.
package final class TextPicture: Picture {
  /// The margin around the ink leaves room for the filter of a text that is shown small.
  private static let marginPoints = 2.0
  private static let marginEms = 0.25

  package let key: String
  /// The part of the box that has ink in it, in whole points.
  package let frame: Rect
  package let isOpaque = false
  package let isVector = true
  package private(set) var finestLevel = 0
  private let ink: TextInk
  private let placed: PlacedText

  /// Nil when it leaves no ink in the box.
  init?(_ ink: TextInk, of placed: PlacedText, key: String) {
    guard let frame = Self.frame(of: ink, in: placed) else { return nil }
    self.frame = frame
    self.ink = ink
    self.placed = placed
    self.key = key
    finestLevel = finestAffordableLevel
  }

  static func frame(of ink: TextInk, in placed: PlacedText) -> Rect? {
    let parts = [placed.ink(of: ink.runs), ink.plate].compactMap(\.self)
    guard let drawn = parts.first?.enclosing(parts[parts.count - 1]) else { return nil }
    let margin = marginPoints + placed.fontSize * marginEms
    let start = pointwiseMax(drawn.origin - margin, .zero).rounded(.down)
    let end = pointwiseMin(drawn.end + margin, placed.faceSize).rounded(.up)
    return (end - start).min() > 0 ? Rect(origin: start, size: end - start) : nil
  }

  package var size: SIMD2<Double> { frame.size }

  package func decodedLevel(for level: Int) -> Int { level }

  package func decode(level: Int) throws -> Bitmap {
    let pixels = pixels(at: [level, level])
    let bitmap = Bitmap(width: pixels.x, height: pixels.y)
    TextPainter.paint(ink, of: placed, into: bitmap, from: frame.origin, pixelSize: SIMD2(level, level).powerOfTwo.x)
    return bitmap
  }
}
