import FlipScene

extension Slideshow {
  /// The share of the frame's shorter side that stays free on each side of the card, for its shadow and its turn.
  private static let margin = 0.1
  /// An image of a more extreme shape is cropped to these.
  private static let cardAspects = 0.45...2.2
  /// The frame's longer side, in points.
  private static let longSide = 1080.0
  private static let compactLongSide = 640.0
  /// At 25 or 30 frames a second, these put no frame exactly edge-on, where the card would blink out.
  private static let flipSeconds = 0.84
  private static let flipHoldSeconds = 1.16
  /// These three are in hundredths of the frame's shorter side.
  private static let cornerRadius = 2.5
  private static let shadowDrop = 1.5
  private static let shadowRadius = 2.0
  private static let clearShareOfReflection = 0.75
  private static let shadowColor = Color(red: 0, green: 0, blue: 0, alpha: 80.0 / 255)
  private static let tableColor = Color("#eceef2")

  /// A card that takes each image's shape as it turns, so that no image is stretched and few are cropped.
  package func flip() throws -> PresetJob {
    let aspects = slides.map { min(max($0.aspect, Self.cardAspects.lowerBound), Self.cardAspects.upperBound) }
    let canvas = size ?? Self.canvas(holding: aspects, longSide: isCompact ? Self.compactLongSide : Self.longSide)
    var room = canvas - 2 * Self.margin * canvas.min()
    // The card makes room for its reflection, whose faint end may reach into the margin.
    let reflected = (reflection?.length ?? 0) * Self.clearShareOfReflection
    room.y /= 1 + reflected
    let sizes = aspects.map { aspect -> SIMD2<Double> in
      let exact = SIMD2(aspect, 1) * min(room.x / aspect, room.y)
      // Whole pixels on both sides of the centre keep a resting card's edges sharp.
      let inset = ((canvas - exact) / 2).rounded(.toNearestOrAwayFromZero)
      return pointwiseMax(canvas - 2 * inset, .one)
    }
    let schedule = try Schedule(of: self, usualDuration: Self.flipSeconds, hold: hold ?? Self.flipHoldSeconds)
    func points(_ hundredths: Double) -> Double { (hundredths * (canvas.min() / 100)).rounded() }
    let isResized = Set(sizes).count > 1
    let layer = Layer { card in
      card.front = face(schedule.opening, size: sizes[0], room: room)
      card.size = Size(sizes[0].x, sizes[0].y)
      card.cornerRadius = points(Self.cornerRadius)
      card.thickness = thickness
      card.gloss = gloss
      card.foil = foil
      card.reflection = reflection
      if reflection != nil { card.position = [canvas.x / 2, canvas.y / 2 - (room.y * reflected / 2).rounded()] }
      card.shadow = Shadow(
        color: Self.shadowColor, offset: [0, points(Self.shadowDrop)], radius: points(Self.shadowRadius))
      // A GIF's one bit of transparency cannot hold a soft shadow, and a card that stands on a mirror casts none on it.
      if (background?.alpha == 0 && format?.codec == .gif) || reflection != nil { card.shadow = nil }
      card.animations = changes(.flip(from: .right), on: schedule) { cue, animation in
        let size = sizes[cue.index]
        animation.face = face(cue, size: size, room: room)
        if isResized { animation.to = Values { $0.size = Size(size.x, size.y) } }
      }
      card.clip = card.animations.contains { $0.face?.layers.isEmpty == false }
    }
    let job = job(size: canvas, seconds: schedule.seconds, background: Self.tableColor, layer: layer)
    return (job, schedule.warnings + captionWarnings(in: sizes, room: room))
  }

  private func face(_ cue: SlideAppearance, size: SIMD2<Double>, room: SIMD2<Double>) -> Face {
    let slide = slides[cue.index]
    // A card that has the slide's shape shows all of it, however it is fitted.
    let fit = Self.cardAspects.contains(slide.aspect) ? .cover : fit(of: slide, in: size)
    var face = fit == .cover ? cover(cue, in: size) : whole(cue, in: size, isOverBlur: fit == .blur)
    face.background = .white
    face.layers += captions(of: slide, in: size, room: room, changesShape: true)
    return face
  }

  /// The smallest frame around cards of these shapes whose longer sides are equal.
  private static func canvas(holding aspects: [Double], longSide: Double) -> SIMD2<Double> {
    var cards = SIMD2<Double>.zero
    for aspect in aspects { cards = pointwiseMax(cards, SIMD2(aspect, 1) / max(aspect, 1)) }
    let framed = cards + 2 * margin * cards.min() / (1 - 2 * margin)
    // Both sides are even, as a video needs.
    return 2 * (framed / framed.max() * longSide / 2).rounded(.toNearestOrAwayFromZero)
  }
}
