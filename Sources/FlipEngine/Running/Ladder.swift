import FlipScene
import Glibc

/// Ever smaller settings for an output: first its quality, then an animation's frame rate, and then its size.
/// A video's sound is first brought down to its share of the budget, and goes lower only when nothing else is left.
///
/// A depth on the ladder is the logarithm of how many times smaller the file is expected to be.
struct Ladder {
  private struct Stage {
    let depth: Double
    /// Takes the settings a share of the way down this stage.
    let lower: (inout Reduction, Double) -> Void
  }

  /// Past these, a smaller picture looks better than a worse or a slower one.
  private static let mostLossy = 80
  private static let leastQuality = 40
  private static let leastVideoQuality = 30
  private static let leastRate = 10.0
  private static let leastSide = 32
  /// The depth that one point of a key gives, on photos.
  private static let depthOfLossy = 0.007
  private static let depthOfQuality = 0.022
  private static let depthOfColors = 0.004
  private static let depthOfVideoQuality = 0.04
  /// The powers of the number of frames and of a side by which bytes grow. A video's frames share much.
  private static let frameExponent = 0.9
  private static let videoFrameExponent = 0.3
  private static let sideExponent = 1.7
  /// The share of a budget that sound may keep, and the power of its bit rate by which a whole file is taken to grow.
  private static let soundShare = 0.3
  private static let soundExponent = 0.5

  private let top: Reduction
  private var stages: [Stage] = []

  init(_ plan: RenderPlan) {
    top = Reduction(plan)
    let isVideo = plan.format.isVideo
    let soundSteps = Self.soundSteps(of: plan)
    if let soundSteps { addSoundStage(from: soundSteps.asked, to: soundSteps.share) }
    if plan.format.codec == .gif {
      let lossy = plan.lossy ?? RenderPlan.usualLossy
      add(depth: Double(Self.mostLossy - lossy) * Self.depthOfLossy) { reduction, share in
        reduction.lossy = Self.between(lossy, Self.mostLossy, share)
      }
    }
    let least = isVideo ? Self.leastVideoQuality : Self.leastQuality
    add(depth: Double(plan.quality - least) * Self.depthOfOnePoint(ofQualityIn: plan.format)) { reduction, share in
      reduction.quality = Self.between(plan.quality, least, share)
    }
    if plan.layout == .animation || isVideo {
      let ratio = Self.leastRate / plan.frames.rate
      let exponent = isVideo ? Self.videoFrameExponent : Self.frameExponent
      add(depth: -log(ratio) * exponent) { reduction, share in
        reduction.frameCount = Self.shrunk(plan.frames.count, by: ratio, share)
      }
    }
    addSizeStage()
    if let soundSteps { addSoundStage(from: soundSteps.share, to: soundSteps.least) }
  }

  /// In kilobits a second. Nil for an output with no sound.
  private static func soundSteps(of plan: RenderPlan) -> (asked: Int, share: Int, least: Int)? {
    guard let sound = plan.sound, let budget = plan.maxBytes else { return nil }
    let bytesInKilobit = 125.0
    let seconds = sound.stretch.upperBound - sound.stretch.lowerBound
    let share = min(Double(budget) * soundShare / bytesInKilobit / seconds, Double(sound.kilobits))
    return (sound.kilobits, max(Int(share), sound.leastKilobits), sound.leastKilobits)
  }

  private mutating func addSoundStage(from start: Int, to end: Int) {
    let ratio = Double(end) / Double(start)
    add(depth: -log(ratio) * Self.soundExponent) { $0.kilobits = Self.shrunk(start, by: ratio, $1) }
  }

  /// A ladder that only makes the picture smaller, which it can do in the finest steps.
  init(shrinking top: Reduction) {
    self.top = top
    addSizeStage()
  }

  /// The depths at which the stages end.
  var landings: [Double] { stages.indices.map { stages[...$0].reduce(0) { $0 + $1.depth } } }
  var bottom: Double { landings.last ?? 0 }

  func reduction(at depth: Double) -> Reduction {
    var reduction = top
    var rest = depth
    for stage in stages where rest > 0 {
      stage.lower(&reduction, depth >= bottom ? 1 : min(rest / stage.depth, 1))
      rest -= stage.depth
    }
    return reduction
  }

  private mutating func addSizeStage() {
    let side = top.side
    let ratio = Double(Self.leastSide) / Double(side)
    add(depth: -log(ratio) * Self.sideExponent) { $0.side = Self.shrunk(side, by: ratio, $1) }
  }

  /// A setting that is at its least already gives no stage.
  private mutating func add(depth: Double, lower: @escaping (inout Reduction, Double) -> Void) {
    if depth > 0 { stages.append(Stage(depth: depth, lower: lower)) }
  }

  private static func depthOfOnePoint(ofQualityIn format: FileFormat) -> Double {
    if format.isVideo { return depthOfVideoQuality }
    return format.codec == .gif ? depthOfColors : depthOfQuality
  }

  private static func between(_ start: Int, _ end: Int, _ share: Double) -> Int {
    start + Int((Double(end - start) * share).rounded())
  }

  /// `ratio` is below 1. It rounds up, so that no setting passes its least.
  private static func shrunk(_ amount: Int, by ratio: Double, _ share: Double) -> Int {
    let roundingError = 1e-9
    let exact = Double(amount) * pow(ratio, share)
    return max(Int((exact - roundingError).rounded(.up)), 1)
  }
}
