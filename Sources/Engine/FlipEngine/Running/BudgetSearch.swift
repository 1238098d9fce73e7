import FlipScene
import Glibc

/// Looks for the settings with which an output just fits its `maxBytes`. It is told each attempt's size, and names the
/// next attempt. The first attempt is the output as it was asked for.
package struct BudgetSearch {
  private struct Attempt {
    var depth: Double
    let reduction: Reduction
    let bytes: Int
  }

  /// Shares of the budget: what is aimed at, what ends the search at once, and what does after a few attempts.
  private static let aim = 0.93
  private static let goodShare = 0.85
  private static let leastShare = 0.72
  private static let fewAttempts = 4
  /// After this many attempts of which none fits, the smallest settings are tried. After twice as many, the best stays.
  private static let manyAttempts = 8
  /// A landing of the ladder is tried first when it would be passed by less than this depth.
  private static let nearLanding = 0.4
  /// An attempt between two others stays this share of their distance away from each, so that the interval always
  /// shrinks.
  private static let margin = 0.1
  private static let finestDepth = 0.001
  /// How far the true fall in bytes is trusted to differ from what the ladder expects.
  private static let slopes = 0.25...3.0

  private let budget: Int
  private var ladder: ReductionLadder
  private var current: (depth: Double, reduction: Reduction)
  /// The deepest attempt that was too large, and the shallowest that fits.
  private var over: Attempt?
  private var under: Attempt?
  /// How the measured fall in bytes compares with what the ladder expects.
  private var slope = 1.0
  private var bestBytes: Int?
  private var attempts = 0
  private var isOnlyShrinking = false

  /// `lowestFaithfulQuality` is the lowest at which a GIF loses no colour that shows, if it has so few.
  package init(_ plan: RenderPlan, budget: Int, lowestFaithfulQuality: Int? = nil) {
    self.budget = budget
    ladder = ReductionLadder(plan, lowestFaithfulQuality: lowestFaithfulQuality)
    current = (0, Reduction(plan))
  }

  /// Whether an attempt of this size is to be kept in place of all earlier ones.
  package func isBestSoFar(bytes: Int) -> Bool {
    guard bytes <= budget else { return false }
    return bestBytes.map { bytes > $0 } ?? true
  }

  /// Takes the size of the last attempt. Nil when the best so far is to stay, or when nothing fits.
  package mutating func next(after bytes: Int) -> Reduction? {
    record(Attempt(depth: current.depth, reduction: current.reduction, bytes: bytes))
    let share = Double(bestBytes ?? 0) / Double(budget)
    let enough = attempts < Self.fewAttempts ? Self.goodShare : Self.leastShare
    if share >= enough { return nil }
    if bestBytes != nil, attempts >= 2 * Self.manyAttempts { return nil }
    while let depth = nextDepth(hasEnough: share >= Self.leastShare) {
      let reduction = ladder.reduction(at: depth)
      // Settings are whole numbers, so nearby depths can give the same ones.
      if reduction == over?.reduction {
        over?.depth = depth
      } else if reduction == under?.reduction {
        under?.depth = depth
      } else {
        current = (depth, reduction)
        return reduction
      }
    }
    return nil
  }

  private mutating func record(_ attempt: Attempt) {
    attempts += 1
    if isBestSoFar(bytes: attempt.bytes) { bestBytes = attempt.bytes }
    guard attempt.bytes > budget else {
      under = attempt
      return
    }
    if let over, attempt.depth > over.depth {
      let measured = Self.depth(from: over.bytes, to: Double(attempt.bytes)) / (attempt.depth - over.depth)
      slope = min(max(measured, Self.slopes.lowerBound), Self.slopes.upperBound)
    }
    over = attempt
  }

  private mutating func nextDepth(hasEnough: Bool) -> Double? {
    guard let over else { return nil }
    let wanted = Self.depth(from: over.bytes, to: Self.aim * Double(budget))
    guard let under else {
      guard over.depth < ladder.bottom else { return nil }
      if attempts >= Self.manyAttempts, bestBytes == nil { return ladder.bottom }
      let depth = min(over.depth + wanted / slope, ladder.bottom)
      let passedLandings = ladder.landings.filter { $0 > over.depth && $0 < depth }
      return passedLandings.first { depth - $0 < Self.nearLanding } ?? depth
    }
    if under.depth - over.depth > Self.finestDepth {
      let share = wanted / Self.depth(from: over.bytes, to: Double(under.bytes))
      let step = min(max(share, Self.margin), 1 - Self.margin)
      return over.depth + (under.depth - over.depth) * step
    }
    // One step of quality or of frames leaps past the budget, so a slightly smaller picture takes its place.
    guard !hasEnough, !isOnlyShrinking else { return nil }
    isOnlyShrinking = true
    ladder = ladder.onlyShrinking(from: over.reduction)
    self.over?.depth = 0
    self.under = nil
    slope = 1
    return nextDepth(hasEnough: false)
  }

  /// The depth that takes a file from one size to another. Half a byte stands in for none, which has no logarithm.
  private static func depth(from bytes: Int, to fewer: Double) -> Double { log(Double(bytes) / max(fewer, 0.5)) }
}
