import FlipProtocol
import FlipScene
import FlipWire

extension Slideshow {
  /// A picture or a clip.
  struct Slide {
    /// From this many frames a second up, a phone has filmed for slow motion. Its gallery plays them at 30.
    private static let slowMotion = (leastRate: 99.0, shownRate: 30.0)
    private static let rateSteps = 1e4

    var path: String
    var facts: SlideFacts
    var caption: String?
    /// How long it rests between transitions, in place of the show's `hold`.
    var hold: Double?
    var direction = SlideDirection()
    /// Set for the title and the ending, whose picture is their neighbour's.
    var card: TitleCard?
    /// Whether the command line names it, and not only its folder.
    var isNamed = false
    var taken: TimeTaken?
    /// For an edited photo, the path of the original whose place it takes.
    var originalPath: String?

    var aspect: Double { facts.size.x / facts.size.y }

    /// Nil for a picture, and for a card, which shows only one frame of its neighbour.
    var clip: SlideFacts.Clip? { card == nil ? facts.clip : nil }

    /// The part of its clip that plays, in the clip's own seconds.
    var part: ClosedRange<Double> {
      let whole = 0...(facts.clip?.seconds ?? 0)
      return direction.trim?.clamped(to: whole) ?? whole
    }

    var rate: Double { direction.rate ?? slowMotionRate ?? 1 }

    /// How long one pass of its clip takes in the show. Nil for a picture.
    var playingSeconds: Double? { clip.map { _ in (part.upperBound - part.lowerBound) / rate } }

    /// A sound that is stretched several times over is only noise.
    var hasSound: Bool { clip?.hasSound == true && (direction.rate != nil || slowMotionRate == nil) }

    /// Nil for a clip that plays as it is. A phone stores slow motion at its real speed, or else slowed already. A
    /// recording of its screen may have as many frames, but has no camera's tags.
    private var slowMotionRate: Double? {
      guard let clip, clip.frameRate >= Self.slowMotion.leastRate else { return nil }
      let isFromIPhone = clip.tags["com.apple.quicktime.model"] != nil
      let intent = clip.tags["com.apple.quicktime.full-frame-rate-playback-intent"]
      let isMeantSlow = intent.map { $0 == "0" } ?? (isFromIPhone || clip.tags["com.android.capture.fps"] != nil)
      return isMeantSlow
        ? Slideshow.tidy(Self.slowMotion.shownRate / clip.frameRate.rounded(), steps: Self.rateSteps) : nil
    }

    /// The size of its largest part that has the shape of `size`, in 0…1 of its own.
    func part(covering size: SIMD2<Double>) -> SIMD2<Double> {
      let relative = size / facts.size
      return relative / relative.max()
    }

    var quotedPath: String { Problem.quote(path: path) }
  }
}
