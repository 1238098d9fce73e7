import FlipProtocol
import FlipScene

extension Slideshow {
  private static let zoom = 1.14
  /// Toward a subject it is gentler, since that is often a face which fills the frame already.
  private static let subjectZoom = 1.1
  /// The fastest drift, in frames' lengths a second.
  private static let speed = 0.17
  /// How much further the near crop drifts, as a share of the far one's size, so that an image that fits moves too.
  private static let extraDrift = 0.025
  /// Faces are more often above the middle than below it.
  private static let likelySubject = SIMD2(0.5, 0.42)
  private static let wideCanvas = SIMD2(1280.0, 720)
  private static let compactWideCanvas = SIMD2(640.0, 360)
  private static let dissolveSeconds = 1.0
  private static let panHoldSeconds = 3.0
  /// A picture that shows whole grows from this share of its full size, or shrinks to it.
  private static let leastScale = 0.95
  /// A crop is rounded to so many steps of the image's side.
  private static let cropSteps = 1e6

  /// Each picture drifts for as long as any of it shows. A clip has movement enough.
  package func pan() throws -> PresetJob {
    let wide = isCompact ? Self.compactWideCanvas : Self.wideCanvas
    // 3:4, with an even height.
    let tall = SIMD2(wide.y, (wide.y * 2 / 3).rounded() * 2)
    let canvas = size ?? (slides.allSatisfy { $0.aspect < 1 } ? tall : wide)
    let hold = hold ?? Self.panHoldSeconds
    var layer = Layer { $0.size = Size(canvas.x, canvas.y) }
    let warnings = captionWarnings(in: slides.map { _ in canvas }, room: canvas)
    if slides.count == 1 {
      let slide = slides[0]
      let duration = duration ?? Self.dissolveSeconds
      let seconds = length ?? slide.facts.clip.map { slide.hold ?? $0.seconds } ?? 2 * ((slide.hold ?? hold) + duration)
      // A lone picture drifts one way and then back, so that the loop closes.
      let pace = Animation { pace in
        pace.duration = seconds / 2
        pace.easing = .easeInOut
        pace.repeatCount = 2
        pace.autoreverse = true
      }
      layer.front = face(.opening, canvas: canvas, pace: pace)
      var cuts: [Diagnostic] = []
      if let length, let clip = slide.facts.clip, !clip.isAnimation {
        cuts = Schedule.warnings(ofClipsCutBy: clip.seconds - length)
      }
      return (job(size: canvas, seconds: seconds, background: .black, layer: layer), cuts + warnings)
    }
    let schedule = try Schedule(of: self, usualDuration: Self.dissolveSeconds, hold: hold)
    let duration = schedule.duration
    func pace(of cue: SlideAppearance, start: Double?) -> Animation {
      Animation { pace in
        pace.start = start
        pace.duration = Self.tidy(schedule.holds[cue.index] + 2 * duration)
        pace.easing = .linear
      }
    }
    // The first picture has drifted already, by as much as it does in the last transition.
    layer.front = face(.opening, canvas: canvas, pace: pace(of: .opening, start: -duration))
    layer.animations += changes(.crossDissolve, on: schedule) { cue, animation in
      animation.face = face(cue, canvas: canvas, pace: pace(of: cue, start: nil))
    }
    return (
      job(size: canvas, seconds: schedule.seconds, background: .black, layer: layer), schedule.warnings + warnings
    )
  }

  /// `pace` is an animation with the timing of the drift, and no values.
  private func face(_ cue: SlideAppearance, canvas: SIMD2<Double>, pace: Animation) -> Face {
    let slide = slides[cue.index]
    let fit = fit(of: slide, in: canvas)
    var drift = pace
    var face: Face
    if fit != .cover {
      let scales = cue.index.isMultiple(of: 2) ? [Self.leastScale, 1] : [1, Self.leastScale]
      drift.from = Values { $0.scale = SIMD2(repeating: scales[0]) }
      drift.to = Values { $0.scale = SIMD2(repeating: scales[1]) }
      face = whole(cue, in: canvas, isOverBlur: fit == .blur, animations: slide.facts.clip == nil ? [drift] : [])
    } else if slide.facts.clip == nil {
      let (from, to) = path(over: cue.index, canvas: canvas, seconds: pace.duration ?? 0)
      drift.from = Values { $0.crop = from }
      drift.to = Values { $0.crop = to }
      face = plainFace(cue)
      face.animations = [drift]
    } else {
      face = cover(cue, in: canvas)
    }
    face.layers += captions(of: slide, in: canvas, room: canvas)
    return face
  }

  /// Two crops of the frame's shape. A picture that has a subject closes in on it. The others take turns to zoom in and
  /// out, and drift along their spare length.
  private func path(over index: Int, canvas: SIMD2<Double>, seconds: Double) -> (Rect, Rect) {
    let whole = slides[index].part(covering: canvas)
    if let point = slides[index].facts.subject {
      let (far, near) = Subject(at: point).approach(from: whole, to: whole / Self.subjectZoom)
      return (Self.tidy(far), Self.tidy(near))
    }
    let travel = pointwiseMin(1 - whole, whole * Self.speed * seconds)
    let reach = (whole + travel) / 2
    let middle = Self.likelySubject.clamped(lowerBound: reach, upperBound: pointwiseMax(1 - reach, reach))
    // The near crop lies to the right for two images, and then to the left for two.
    let sway = SIMD2(index % 4 < 2 ? 1.0 : -1, -1)
    func crop(centre: SIMD2<Double>, size: SIMD2<Double>) -> Rect {
      let origin = (centre - size / 2).clamped(lowerBound: .zero, upperBound: 1 - size)
      return Self.tidy(Rect(origin: origin, size: size))
    }
    let far = crop(centre: middle - sway * travel / 2, size: whole)
    let near = crop(centre: middle + sway * (travel / 2 + whole * Self.extraDrift), size: whole / Self.zoom)
    return index.isMultiple(of: 2) ? (far, near) : (near, far)
  }

  private static func tidy(_ crop: Rect) -> Rect {
    let parts = [crop.origin.x, crop.origin.y, crop.size.x, crop.size.y].map { tidy($0, steps: cropSteps) }
    let least = 1 / cropSteps
    return Rect(parts[0], parts[1], max(parts[2], least), max(parts[3], least))
  }
}
