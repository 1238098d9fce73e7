import FlipProtocol
import FlipScene

/// What `flip` and `pan` are asked for. Each turns it into a job.
package struct Slideshow: Sendable {
  /// A job, and what to tell the user of it.
  package typealias PresetJob = (job: Job, warnings: [Diagnostic])

  /// How a slide fills a frame or a card of another shape.
  package enum Fit: String, CaseIterable {
    /// `blur` where `cover` would cut too much.
    case auto
    case cover
    case contain
    /// All of the slide, over a blurred and darker copy.
    case blur
  }

  private static let usualFrameRate = 30.0
  /// A GIF's delays are hundredths of a second, which 25 divides.
  private static let gifFrameRate = 25.0

  var slides: [Slide] = []
  package var size: SIMD2<Double>?
  package var fps: Double?
  package var duration: Double?
  package var hold: Double?
  /// How long the whole show lasts. The hold then follows from it.
  package var length: Double?
  /// Used in turn, and again from the first when they run out.
  package var transitions: [Transition] = []
  package var fit = Fit.auto
  /// Whether `auto` may fill the frame with a slide that it then has to cut by much.
  package var sweeps = true
  /// How far a pan closes in.
  package var zoom: Double?
  /// Whether the last slide leads back to the first. Otherwise it fades to the background.
  package var loops = true
  package var title: String?
  package var ending: String?
  package var logo: String?
  package var lettering = Lettering()
  package var beat: Beat?
  var music = Music()
  package var background: Color?
  package var thickness: Double?
  package var gloss: Double?
  package var foil: Foil?
  package var reflection: Reflection?
  package var motionBlur: Double?
  package var format: FileFormat?

  /// A GIF or a WebP grows fast with its size, so its default is smaller.
  var isCompact: Bool { format.map { $0.joinsByDefault && !$0.isVideo } ?? false }

  var frameRate: Double { fps ?? (format?.codec == .gif ? Self.gifFrameRate : Self.usualFrameRate) }

  /// The job of one layer. `standard` is the background when none was asked for.
  func job(size: SIMD2<Double>, seconds: Double, background standard: Color?, layer: Layer) -> Job {
    Job(size: size) { job in
      job.fps = frameRate
      job.duration = Self.tidy(seconds)
      job.background = background ?? standard
      job.motionBlur = motionBlur
      job.layers = [layer]
      job.audio = music.sounds(lasting: seconds, underClips: slides.contains(where: \.hasSound))
      if job.background?.alpha == 0, format?.alpha == .onRequest { job.output = Output { $0.matte = .transparent } }
    }
  }

  /// The first slide's hold, and then one animation for each further slide: the transition to it, and its hold. So
  /// each can be moved by itself. The last leads back to the first slide, or else to nothing.
  ///
  /// `fill` gets the slide that comes in.
  func changes(_ standard: Transition, on schedule: Schedule, _ fill: (SlideAppearance, inout Animation) -> Void)
    -> [Animation]
  {
    let changes = slides.indices.map { previous in
      Animation { animation in
        let cue = schedule.cue(after: previous)
        let isLast = previous == slides.count - 1
        animation.followsPrevious = true
        animation.duration = isLast ? schedule.lastDuration : schedule.duration
        animation.hold = isLast ? nil : Self.tidy(cue.hold)
        guard loops || !isLast else {
          animation.transition = .crossDissolve
          animation.face = Face()
          return
        }
        let inTurn = transitions.isEmpty ? standard : transitions[previous % transitions.count]
        animation.transition = slides[cue.index].direction.transition ?? inTurn
        fill(cue, &animation)
      }
    }
    let opening = Animation { pause in
      pause.start = 0
      pause.hold = Self.tidy(schedule.holds[0])
    }
    return [opening] + changes
  }

  /// Rounds to so many steps a unit. That takes off the noise of binary fractions, for a job that people read.
  static func tidy(_ value: Double, steps: Double = 1e10) -> Double { (value * steps).rounded() / steps }
}
