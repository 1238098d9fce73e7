import FlipJSON
import FlipScene

/// A text that is set in a box once, and gives the pictures of itself and of its parts.
package final class SetText {
  /// Nil when the text leaves no ink in the box.
  package let whole: TextPicture?
  /// Whether one of its installed fonts has been replaced or removed since the worker listed them.
  package let usesChangedFont: Bool
  private let placed: PlacedText
  private let key: String
  private lazy var cuts = TextCuts(of: placed)
  private var lonePictures: [Int: TextPicture?] = [:]
  /// Of the parts that have arrived. It grows as a reveal goes on, so only the last is kept.
  private var joined: (parts: Range<Int>, picture: TextPicture?)?

  /// Nil when the box is empty.
  package init?(_ text: Text, in box: SIMD2<Double>, fonts: TextFonts) {
    guard box.min() > 0 else { return nil }
    placed = PlacedText(text, in: box, fonts: fonts)
    usesChangedFont = placed.layout.usesChangedFont
    // The key is made from the text's JSON, which has every key, so that a new one cannot be forgotten here.
    let look = text.renamingFonts { fonts.ownFamilies[$0] ?? (Asset.isDataURI($0) ? "" : $0) }.json.compact
    key = AssetFile.digest(Array("\(fonts.fontSet.key)\0\(box.x)\0\(box.y)\0\(placed.fontSize)\0\(look)".utf8))
    // A text with nothing to draw has no plate.
    whole = placed.ink == nil ? nil : TextPicture(TextInk(runs: placed.runs, plate: placed.plate), of: placed, key: key)
  }

  /// Those of its `reveal`.
  package private(set) lazy var parts: [TextPart] = cuts.pieces.map { pieces in
    let boxes = pieces.map(\.box)
    let box = boxes.first.map { placed.onFace(boxes.reduce($0) { $0.enclosing($1) }) }
    return TextPart(box: box ?? Rect(0, 0, 1, 1), ink: TextPicture.frame(of: TextInk(runs: pieces), in: placed))
  }

  /// Of some of those parts, or of the plate for nil.
  package func picture(ofParts parts: Range<Int>?) -> TextPicture? {
    guard whole != nil else { return nil }
    guard let parts else { return TextPicture(TextInk(plate: placed.plate), of: placed, key: key + " plate") }
    if let known = parts.count == 1 ? lonePictures[parts.lowerBound] : nil { return known }
    if let joined, joined.parts == parts { return joined.picture }
    let picture = TextPicture(TextInk(runs: cuts.runs(of: parts)), of: placed, key: "\(key) \(parts)")
    if parts.count == 1 { lonePictures[parts.lowerBound] = picture } else { joined = (parts, picture) }
    return picture
  }
}
