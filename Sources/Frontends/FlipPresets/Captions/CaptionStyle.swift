import FlipScene

/// How a caption is set: on a plate, at the foot of its face, and smaller the longer it is.
struct CaptionStyle {
  /// The usual size and the least, as shares of the room's shorter side.
  private static let usualShare = 0.05
  private static let leastShare = 0.033
  /// Fewer points than this cannot be read, however small the frame is.
  private static let leastSize = 11.0
  /// A caption gets smaller rather than cover more of its face than this, until it has the least size.
  private static let usualCover = 0.2
  /// What a Latin letter takes of a paragraph, in squares of the size, with its share of the gaps at the lines' ends.
  private static let letterArea = 0.85
  /// A Latin letter's width and a line's height, in units of the size.
  private static let letterSize = SIMD2(0.6, 1.2)
  /// From here on, Unicode has mostly Chinese, Japanese, Korean and emoji, which are twice as wide.
  private static let firstWideCharacter: UInt32 = 0x2E80
  /// The gap to the face's edges, as a share of its shorter side.
  private static let margin = 0.045
  /// In units of the size.
  private static let platePadding = SIMD2(0.55, 0.25)
  private static let plateRadius = 0.25
  /// Over pure white, it leaves white letters a contrast of 8 to 1.
  private static let plateOpacity = 176.0 / 255

  private let caption: String
  private let face: SIMD2<Double>
  private let size: Double
  /// False when the caption is too long for its face at the least size, so that it has to shrink further.
  let isLegible: Bool
  /// Whether a word would have to go below the least size to stay on one line. It is broken instead.
  private let hasOverlongWord: Bool

  /// `room` is the most that a face of the show may take, so that short captions have one size on all of them.
  init(of caption: String, on face: SIMD2<Double>, room: SIMD2<Double>) {
    self.caption = caption
    self.face = face
    let letters = caption.reduce(0) { count, character in
      count + (character.unicodeScalars.contains { $0.value >= Self.firstWideCharacter } ? 2 : 1)
    }
    let filling = (face.x * face.y / (Double(letters) * Self.letterArea)).squareRoot()
    let least = max(room.min() * Self.leastShare, Self.leastSize)
    size = max(min(room.min() * Self.usualShare, filling * Self.usualCover.squareRoot()), least).rounded()
    let capacity = face / (Self.letterSize * least)
    isLegible = filling >= least && Double(caption.count(where: \.isNewline)) < capacity.y
    hasOverlongWord = caption.split(whereSeparator: Self.mayEndLine).contains { Double($0.count) > capacity.x }
  }

  /// Scripts that have no case, such as Thai and Chinese, may have no spaces either, and their lines break without.
  private static func mayEndLine(_ character: Character) -> Bool {
    character.isWhitespace || "-/".contains(character) || !(character.isASCII || character.isCased)
  }

  /// On a face that changes shape it has a size of its own, so that its lines do not break anew.
  func layer(in lettering: Lettering, changesShape: Bool) -> Layer {
    // The paddings do not shrink with the letters, so they must leave room on a tiny face.
    let unit = min(size, face.min() * Self.usualCover)
    var text = lettering.text(caption)
    text.size = size
    text.verticalAlign = .bottom
    text.padding = SIMD2(repeating: (face.min() * Self.margin).rounded(.down))
    text.shrinking = isLegible && hasOverlongWord ? .auto : .always
    text.box = Text.Box(
      color: lettering.ground(alpha: Self.plateOpacity), padding: (Self.platePadding * unit).rounded(.down),
      cornerRadius: (Self.plateRadius * unit).rounded())
    return Layer { layer in
      layer.text = text
      guard changesShape else { return }
      layer.size = Size(face.x, face.y)
      layer.anchor = [0.5, 1]
      layer.position = [50, 100]
      layer.percentages = [.x, .y]
    }
  }
}

extension Slideshow {
  /// The layer of a slide's caption, if it has one.
  func captions(of slide: Slide, in face: SIMD2<Double>, room: SIMD2<Double>, changesShape: Bool) -> [Layer] {
    slide.caption.map { [CaptionStyle(of: $0, on: face, room: room).layer(in: lettering, changesShape: changesShape)] }
      ?? []
  }
}
