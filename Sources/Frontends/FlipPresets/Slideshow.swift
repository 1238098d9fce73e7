import FlipProtocol
import FlipScene
import FlipWire

/// What `flip` and `pan` are asked for. Each turns it into a job whose last frame leads back into its first.
package struct Slideshow {
  /// A job, and what to tell the user of it.
  package typealias PresetJob = (job: Job, warnings: [Diagnostic])

  /// A picture or a clip.
  struct Slide {
    var path: String
    var facts: SlideFacts
    var caption: String?
    /// How long it rests between transitions, in place of the show's `hold`.
    var hold: Double?
    /// Whether the command line names it, and not only its folder.
    var isNamed = false
    var taken: TimeTaken?
    /// For an edited photo, the path of the original whose place it takes.
    var originalPath: String?

    var aspect: Double { facts.size.x / facts.size.y }
  }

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
  /// The sound fades for so many seconds, or for this share of a show that is too short for that.
  private static let fadeSeconds = 2.0
  private static let greatestFadeShare = 0.25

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
  package var audio: String?
  package var background: Color?
  package var thickness: Double?
  package var gloss: Double?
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
      job.audio = audio.map { [Self.music($0, lasting: seconds)] } ?? []
      if job.background?.alpha == 0, format?.alpha == .onRequest { job.output = Output { $0.matte = .transparent } }
    }
  }

  private static func music(_ path: String, lasting seconds: Double) -> Audio {
    var music = Audio(path: path)
    music.loop = true
    music.fadeOut = tidy(min(fadeSeconds, seconds * greatestFadeShare))
    return music
  }

  /// One transition to each slide after the first, and one back to the first. `fill` gets the slide that comes in.
  func changes(_ standard: Transition, on schedule: Schedule, _ fill: (SlideAppearance, inout Animation) -> Void)
    -> [Animation]
  {
    slides.indices.map { index in
      Animation { animation in
        animation.transition = transitions.isEmpty ? standard : transitions[index % transitions.count]
        animation.start = schedule.transitionStarts[index]
        animation.duration = schedule.duration
        fill(schedule.cue(after: index), &animation)
      }
    }
  }

  /// Rounds to so many steps a unit. That takes off the noise of binary fractions, for a job that people read.
  static func tidy(_ value: Double, steps: Double = 1e10) -> Double { (value * steps).rounded() / steps }
}
