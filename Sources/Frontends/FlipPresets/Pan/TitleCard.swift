import FlipScene

/// The words of `--title` or `--end`, over a blurred copy of the slide next to them.
struct TitleCard {
  /// The sizes of the first line and of the others, and the margin, as shares of the frame's shorter side.
  private static let headingShare = 0.1
  private static let detailShare = 0.052
  private static let margin = 0.08
  private static let headingWeight = 700
  /// People read about so many characters in a second.
  private static let readingSpeed = 15.0
  /// Over pure white, it leaves white letters a contrast of 4 to 1.
  private static let shadeOpacity = 128.0 / 255
  /// In percentages of the frame.
  private static let logoFrame = Rect(20, 20, 60, 27)
  private static let textFrameUnderLogo = Rect(0, 47, 100, 53)

  let words: String
  let isEnding: Bool

  var readingSeconds: Double { (Double(words.count) / Self.readingSpeed).rounded(.up) }

  func shade(in lettering: Lettering) -> Color { lettering.ground(alpha: Self.shadeOpacity) }

  /// `logo` shows only on the ending.
  func layers(in lettering: Lettering, logo: String?, canvas: SIMD2<Double>) -> [Layer] {
    var writing = Layer { $0.text = text(in: lettering, canvas: canvas) }
    guard isEnding, let logo else { return [writing] }
    let ofFrame: Percentages = [.x, .y, .width, .height]
    writing.frame = Self.textFrameUnderLogo
    writing.percentages = ofFrame
    writing.text?.verticalAlign = .top
    let picture = Layer { layer in
      layer.image = logo
      layer.fit = .contain
      layer.focus = [0.5, 1]
      layer.frame = Self.logoFrame
      layer.percentages = ofFrame
    }
    return [picture, writing]
  }

  private func text(in lettering: Lettering, canvas: SIMD2<Double>) -> Text {
    func points(_ share: Double) -> Double { max((share * canvas.min()).rounded(), 1) }
    var text = lettering.text(String(words.map { $0.isNewline ? "\n" : $0 }))
    text.size = points(Self.headingShare)
    text.weight = Self.headingWeight
    text.padding = SIMD2(repeating: (Self.margin * canvas.min()).rounded(.down))
    text.shrinking = .always
    guard let lineBreak = text.string.firstIndex(of: "\n") else { return text }
    let detail = text.string[text.string.index(after: lineBreak)...]
    text.spans = [
      Text.Span(String(text.string[...lineBreak])),
      Text.Span(String(detail), size: points(Self.detailShare), weight: Text("").weight),
    ]
    text.string = ""
    return text
  }
}

extension Slideshow {
  /// The logo's box and its gap to the frame's edges, as shares of the frame's shorter side.
  private static let cornerLogo = (size: SIMD2(0.24, 0.1), margin: 0.04)

  /// The show with its title and its ending as slides. A card is held for as long as it takes to read, and is not
  /// stretched to fill a `--length`.
  func withCards(heldFor usualHold: Double) -> Slideshow {
    let count = slides.count + [title, ending].count { $0 != nil }
    let longestHold = length.map { $0 / Double(count) / 2 } ?? .infinity
    func card(_ words: String?, beside neighbour: Slide?, isEnding: Bool) -> [Slide] {
      guard let words, let neighbour else { return [] }
      var slide = Slide(path: neighbour.path, facts: neighbour.facts, card: TitleCard(words: words, isEnding: isEnding))
      slide.hold = Self.tidy(min(max(usualHold, slide.card?.readingSeconds ?? 0), longestHold))
      slide.direction.trim = neighbour.direction.trim
      return [slide]
    }
    var show = self
    show.slides =
      card(title, beside: slides.first, isEnding: false) + slides + card(ending, beside: slides.last, isEnding: true)
    return show
  }

  /// At the top right, since captions are at the foot.
  func logoLayers(on canvas: SIMD2<Double>, animations: [Animation]) -> [Layer] {
    guard let logo else { return [] }
    let size = (Self.cornerLogo.size * canvas.min()).rounded(.up)
    let margin = (Self.cornerLogo.margin * canvas.min()).rounded()
    return [
      Layer { layer in
        layer.image = logo
        layer.fit = .contain
        layer.focus = [1, 0]
        layer.animations = animations
        layer.frame = Rect(canvas.x - margin - size.x, margin, size.x, size.y)
      }
    ]
  }
}
