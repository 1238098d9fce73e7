import FlipScene
import Glibc

/// Ever smaller settings for an output, in the order that costs its picture least. docs/outputs.md gives the reasons.
/// A video's sound is first brought down to its share of the budget, and goes lower only when nothing else is left.
///
/// The ladder is a list of landings, between which the settings change evenly. A depth on it is the logarithm of how
/// many times smaller the file is expected to be.
struct ReductionLadder {
  private struct Landing {
    let depth: Double
    let settings: Reduction
  }

  /// Past these, a smaller picture looks better than a worse or a slower one.
  private static let mostLossy = 80
  private static let leastQuality = 40
  private static let leastVideoQuality = 30
  private static let leastRate = 10.0
  private static let leastSide = 32
  /// The frame rates and the shares of its sides to which a GIF goes before its colours are touched.
  private static let gifSteps = [(rate: 25.0, scale: 1.0), (12.5, 0.7), (leastRate, 0.5), (leastRate, 0.33)]
  /// The share of its sides that a GIF has left when its palette shrinks.
  private static let gifScaleOfFewerColors = 0.2
  /// How much depth one point of `lossy` or `quality` gives on photos.
  private static let depthOfLossy = 0.007
  private static let depthOfQuality = 0.022
  private static let depthOfColors = 0.004
  private static let depthOfVideoQuality = 0.04
  /// A file's size is taken to grow with these powers of its frame count and of its side. A video's frames share much,
  /// so they count for less.
  private static let frameExponent = 0.9
  private static let videoFrameExponent = 0.3
  private static let sideExponent = 1.7
  /// The share of a budget that sound may keep, and the power of its bit rate by which a whole file is taken to grow.
  private static let soundShare = 0.3
  private static let soundExponent = 0.5
  /// The share by which a side may be made shorter still, so that the frame keeps its proportions.
  private static let sideLeeway = 0.07
  /// The share of a row of pixels that may be cut off unnoticed.
  private static let negligibleCut = 0.05

  private let plan: RenderPlan
  private let top: Landing
  /// Below the top.
  private var steps: [Landing] = []

  init(_ plan: RenderPlan, lowestFaithfulQuality: Int?) {
    self.plan = plan
    top = Landing(depth: 0, settings: Reduction(plan))
    let sound = Self.soundSteps(of: plan)
    descend { $0.kilobits = sound?.share }
    if plan.format.codec == .gif {
      if let lowestFaithfulQuality { addFewColorGIFSteps(downTo: lowestFaithfulQuality) }
      addGIFSteps()
    } else {
      descend { $0.quality = plan.format.isVideo ? Self.leastVideoQuality : Self.leastQuality }
      let frameCount = frameCount(at: Self.leastRate)
      descend { $0.frameCount = frameCount }
    }
    descend { $0.side = Self.leastSide }
    descend { $0.kilobits = sound?.least }
  }

  /// A ladder that only makes the picture smaller, which it can do in the finest steps.
  func onlyShrinking(from settings: Reduction) -> ReductionLadder {
    var ladder = ReductionLadder(plan, top: settings)
    ladder.descend { $0.side = Self.leastSide }
    return ladder
  }

  private init(_ plan: RenderPlan, top: Reduction) {
    self.plan = plan
    self.top = Landing(depth: 0, settings: top)
  }

  /// The depths at which one way of lowering ends and the next begins.
  var landings: [Double] { steps.map(\.depth) }
  var bottom: Double { landings.last ?? 0 }

  func reduction(at depth: Double) -> Reduction {
    guard let index = steps.firstIndex(where: { $0.depth > depth }) else { return (steps.last ?? top).settings }
    let upper = index > 0 ? steps[index - 1] : top
    let lower = steps[index]
    let share = max(depth - upper.depth, 0) / (lower.depth - upper.depth)
    let (from, to) = (upper.settings, lower.settings)
    var reduction = from
    reduction.quality = Self.between(from.quality, to.quality, share)
    reduction.frameCount = Self.shrunk(from.frameCount, toward: to.frameCount, share)
    reduction.side = wellProportionedSide(near: Self.shrunk(from.side, toward: to.side, share))
    let lossy = Self.between(Self.lossy(of: from), Self.lossy(of: to), share)
    if lossy != Self.lossy(of: from) { reduction.lossy = lossy }
    if let start = from.kilobits, let end = to.kilobits { reduction.kilobits = Self.shrunk(start, toward: end, share) }
    return reduction
  }

  /// Text and flat art need few colours, and lose much when they are made smaller.
  private mutating func addFewColorGIFSteps(downTo quality: Int) {
    descend { $0.quality = quality }
    let frameCount = frameCount(at: Self.leastRate)
    descend { $0.frameCount = frameCount }
  }

  /// For a photo, a GIF has few colours to begin with. Fewer still, or more noise, show sooner than a smaller picture
  /// does.
  private mutating func addGIFSteps() {
    let side = top.settings.side
    func scaledSide(_ scale: Double) -> Int { max(Int((Double(side) * scale).rounded()), Self.leastSide) }
    for (rate, scale) in Self.gifSteps {
      let frameCount = frameCount(at: rate)
      descend { settings in
        settings.frameCount = frameCount
        settings.side = scaledSide(scale)
      }
    }
    descend { settings in
      settings.lossy = Self.mostLossy
      settings.side = scaledSide(Self.gifScaleOfFewerColors)
    }
    descend { $0.quality = Self.leastQuality }
  }

  /// Adds a landing below the last. A setting that is lower already stays, and a landing that gains nothing is left
  /// out.
  private mutating func descend(to change: (inout Reduction) -> Void) {
    let last = steps.last ?? top
    let from = last.settings
    var to = from
    change(&to)
    to.quality = min(to.quality, from.quality)
    to.frameCount = min(to.frameCount, from.frameCount)
    to.side = min(to.side, from.side)
    if Self.lossy(of: to) <= Self.lossy(of: from) { to.lossy = from.lossy }
    if let before = from.kilobits { to.kilobits = min(to.kilobits ?? before, before) }
    let gain = expectedDepth(from: from, to: to)
    if gain > 0 { steps.append(Landing(depth: last.depth + gain, settings: to)) }
  }

  private func expectedDepth(from: Reduction, to: Reduction) -> Double {
    func fall(_ before: Int, _ after: Int) -> Double { log(Double(before) / Double(after)) }
    let isVideo = plan.format.isVideo
    let ofStillPoint = plan.format.codec == .gif ? Self.depthOfColors : Self.depthOfQuality
    let ofQuality = Double(from.quality - to.quality) * (isVideo ? Self.depthOfVideoQuality : ofStillPoint)
    let ofLossy = Double(Self.lossy(of: to) - Self.lossy(of: from)) * Self.depthOfLossy
    let ofFrames = fall(from.frameCount, to.frameCount) * (isVideo ? Self.videoFrameExponent : Self.frameExponent)
    let ofSide = fall(from.side, to.side) * Self.sideExponent
    let ofSound = fall(from.kilobits ?? 1, to.kilobits ?? 1) * Self.soundExponent
    return ofQuality + ofLossy + ofFrames + ofSide + ofSound
  }

  /// The frames that are left at a lower rate. A still or a sheet keeps all of its own.
  private func frameCount(at rate: Double) -> Int {
    let count = plan.frames.count
    guard plan.layout == .animation || plan.format.isVideo, rate < plan.frames.rate else { return count }
    return Self.roundedUp(Double(count) * rate / plan.frames.rate)
  }

  /// A frame's shorter side is rounded down, which cuts off part of a row. This finds the longest side that cuts least.
  private func wellProportionedSide(near side: Int) -> Int {
    let (short, long) = (min(plan.width, plan.height), max(plan.width, plan.height))
    guard side < top.settings.side else { return side }
    let leeway = Int(Double(side) * Self.sideLeeway)
    func cut(at side: Int) -> Double { max(Double(short * side % long) / Double(long), Self.negligibleCut) }
    return (max(side - leeway, min(side, Self.leastSide))...side).reversed().min { cut(at: $0) < cut(at: $1) } ?? side
  }

  /// In kilobits a second. Nil for an output with no sound.
  private static func soundSteps(of plan: RenderPlan) -> (share: Int, least: Int)? {
    guard let sound = plan.sound, let budget = plan.maxBytes else { return nil }
    let bytesInKilobit = 125.0
    let seconds = sound.stretch.upperBound - sound.stretch.lowerBound
    let share = min(Double(budget) * soundShare / bytesInKilobit / seconds, Double(sound.kilobits))
    return (max(Int(share), sound.leastKilobits), sound.leastKilobits)
  }

  private static func lossy(of settings: Reduction) -> Int { settings.lossy ?? RenderPlan.usualLossy }

  private static func between(_ start: Int, _ end: Int, _ share: Double) -> Int {
    start + Int((Double(end - start) * share).rounded())
  }

  /// An amount that falls by equal factors. It rounds up, so that no setting passes its least.
  private static func shrunk(_ start: Int, toward end: Int, _ share: Double) -> Int {
    roundedUp(Double(start) * pow(Double(end) / Double(start), share))
  }

  private static func roundedUp(_ amount: Double) -> Int {
    let roundingError = 1e-9
    return max(Int((amount - roundingError).rounded(.up)), 1)
  }
}
