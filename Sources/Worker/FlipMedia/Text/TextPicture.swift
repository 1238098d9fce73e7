import FlipJSON
import FlipPixels
import FlipScene

/// A text set in a box, as a pyramid. A pixel of level 0 is a point.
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
  /// Whether one of its installed fonts has been replaced or removed since the worker listed them.
  package let usesChangedFont: Bool
  private let placed: PlacedText

  /// Nil when the text leaves no ink in the box.
  package init?(_ text: Text, in box: SIMD2<Double>, fonts: TextFonts) {
    guard box.min() > 0 else { return nil }
    placed = PlacedText(text, TextLayout(text, fonts: fonts), in: box)
    guard let ink = placed.ink else { return nil }
    let drawn = placed.plate?.enclosing(ink) ?? ink
    let margin = Self.marginPoints + placed.fontSize * Self.marginEms
    let start = pointwiseMax(drawn.origin - margin, .zero).rounded(.down)
    let end = pointwiseMin(drawn.end + margin, box).rounded(.up)
    guard (end - start).min() > 0 else { return nil }
    frame = Rect(origin: start, size: end - start)
    usesChangedFont = placed.layout.usesChangedFont
    // The key is made from the text's JSON, which has every property, so that a new one cannot be forgotten here.
    let look = text.renamingFonts { fonts.ownFamilies[$0] ?? (Asset.isDataURI($0) ? "" : $0) }.json.compact
    key = AssetFile.digest(Array("\(fonts.fontSet.key)\0\(box.x)\0\(box.y)\0\(look)".utf8))
    finestLevel = finestAffordableLevel
  }

  package var size: SIMD2<Double> { frame.size }

  package func decodedLevel(for level: Int) -> Int { level }

  package func decode(level: Int) throws -> Bitmap {
    let pixels = pixels(at: [level, level])
    let bitmap = Bitmap(width: pixels.x, height: pixels.y)
    TextPainter.paint(placed, into: bitmap, from: frame.origin, pixelSize: SIMD2(level, level).powerOfTwo.x)
    return bitmap
  }
}
