import FlipProtocol
import FlipScene

// The job of `pan`. `Framing` decides each slide's `Shot`, the `Schedule` gives the shots their times, and this puts them
// together.
extension Slideshow {
  private static let wideCanvas = SIMD2(1280.0, 720)
  private static let compactWideCanvas = SIMD2(640.0, 360)
  private static let dissolveSeconds = 1.0
  private static let panHoldSeconds = 3.0

  package func pan() throws -> PresetJob {
    let wide = isCompact ? Self.compactWideCanvas : Self.wideCanvas
    // 3:4, with an even height.
    let tall = SIMD2(wide.y, (wide.y * 2 / 3).rounded() * 2)
    let canvas = size ?? (slides.allSatisfy { $0.aspect < 1 } ? tall : wide)
    let show = withCards(heldFor: hold ?? Self.panHoldSeconds)
    let shots = show.slides.indices.map { Framing(show: show, index: $0, canvas: canvas).shot() }
    var draft = try shots.count == 1 && loops ? loop(of: shots[0], on: canvas) : show.film(of: shots, on: canvas)
    draft.warnings += captionWarnings(in: slides.map { _ in canvas }, room: canvas)
    return draft
  }

  private func film(of shots: [Shot], on canvas: SIMD2<Double>) throws -> PresetJob {
    var schedule = try Schedule(
      of: self, usualDuration: Self.dissolveSeconds, hold: hold ?? Self.panHoldSeconds,
      neededHolds: shots.map(\.neededHold))
    if length == nil { schedule.leaveEndOpen(frameRate: frameRate) }
    func face(_ cue: SlideAppearance) -> Face {
      self.face(cue, fit: shots[cue.index].fit, canvas: canvas) { shots[cue.index].apply(to: &$0, cue) }
    }
    var layer = Layer(filling: face(schedule.opening))
    layer.animations += changes(.crossDissolve, on: schedule) { cue, animation in animation.face = face(cue) }
    var job = job(size: canvas, seconds: schedule.seconds, background: .black, layer: layer)
    let fade = Animation { fade in
      fade.start = schedule.transitionStarts.last
      fade.duration = schedule.duration
      fade.to = Values { $0.opacity = 0 }
    }
    job.layers += logoLayers(on: canvas, animations: loops ? [] : [fade])
    if schedule.endsByItself { job.duration = nil }
    return (job, schedule.warnings)
  }

  /// A lone picture moves one way and then back, so that the loop closes. A lone clip only plays.
  private func loop(of shot: Shot, on canvas: SIMD2<Double>) -> PresetJob {
    let slide = slides[0]
    let oneWay = (slide.hold ?? hold ?? Self.panHoldSeconds) + (duration ?? Self.dissolveSeconds)
    let needed = slide.hold == nil && hold == nil ? shot.neededHold : 0
    let seconds = length ?? slide.playingSeconds.map { slide.hold ?? $0 } ?? 2 * max(oneWay, needed)
    let cue = SlideAppearance(index: 0, arrival: 0...0, hold: seconds, end: seconds)
    let face = face(cue, fit: shot.fit, canvas: canvas) { shot.applyThereAndBack(to: &$0, seconds: seconds) }
    var cuts: [Diagnostic] = []
    if let length, let playing = slide.playingSeconds, slide.clip?.isAnimation == false {
      cuts = Schedule.warnings(ofClipsCutBy: playing - length)
    }
    var job = job(size: canvas, seconds: seconds, background: .black, layer: Layer(filling: face))
    job.layers += logoLayers(on: canvas, animations: [])
    return (job, cuts)
  }

  /// `move` gives the picture its view or its animations.
  private func face(_ cue: SlideAppearance, fit: Fit, canvas: SIMD2<Double>, move: (inout Face) -> Void) -> Face {
    let slide = slides[cue.index]
    var face: Face
    if let card = slide.card {
      let fill = blurredFill(cue, in: canvas, shade: card.shade(in: lettering))
      face = Face { $0.layers = [fill] + card.layers(in: lettering, logo: logo, canvas: canvas) }
    } else if fit == .cover {
      face = plainFace(cue)
      move(&face)
      let hasView = face.view != nil || !face.animations.isEmpty
      if !hasView, slide.direction.stops?.isEmpty != false { face = cover(cue, in: canvas) }
      // A caption on the picture's own face would travel with its view.
      if hasView, slide.caption != nil { face = Face { [face] in $0.layers = [Layer(filling: face)] } }
    } else {
      // A blurred copy would show through a transparent picture as a smudge.
      face = whole(cue, in: canvas, isOverBlur: fit == .blur && slide.facts.ink == nil, change: move)
    }
    // Dark lines would not show on the usual black.
    if slide.facts.ink == .dark, background == nil { face.background = .white }
    face.layers += captions(of: slide, in: canvas, room: canvas, changesShape: false)
    return face
  }
}
