/// Where a book's leaves are at one time.
struct LeafPositions {
  /// Neighbouring leaves that turn as one.
  struct Flight {
    let leaves: Range<Int>
    /// Above 0 and below 1. At 1 they would lie turned.
    let progress: Double
  }

  /// The leaves before this one lie turned.
  var turnedCount: Int
  /// Those that follow them, in order. All later leaves lie unturned.
  var flights: [Flight] = []
  /// Whether leaves follow one another closely, and lift while others hang over them.
  var isRiffling = false

  /// With one leaf in the air, unless `turned` is whole. It is at least 0, and fits an integer.
  init(turned: Double) {
    turnedCount = Int(turned)
    let progress = turned - Double(turnedCount)
    if progress > 0 { flights = [Flight(leaves: turnedCount..<turnedCount + 1, progress: progress)] }
  }

  var firstUnturned: Int { flights.last?.leaves.upperBound ?? turnedCount }

  /// From 0 for a leaf that lies unturned to 1 for one that lies turned.
  func progress(ofLeaf leaf: Int) -> Double {
    flights.first { $0.leaves.contains(leaf) }?.progress ?? (leaf < turnedCount ? 1 : 0)
  }
}

/// The times of a book that plays by itself: it rests and turns to its last spread, and then riffles back.
struct BookPlay: Sendable {
  /// The leaves between the first and the last riffle back in so many bundles, however many there are. So a long book
  /// closes as fast as a short one, and few of its pages are drawn again.
  private static let innerBundles = 4
  /// The share of a turn's time after which the next bundle follows.
  private static let riffleStagger = 0.17

  private let hold: Double
  private let duration: Double
  private let spreads: ClosedRange<Int>
  /// In the order of their leaves. Empty for a book that stays open.
  private var bundles: [Range<Int>] = []

  init(_ book: Book, _ layout: BookLayout) {
    hold = book.hold
    duration = book.duration
    spreads = layout.turns.lowerBound...layout.lastSpread
    guard book.close, spreads.count > 1 else { return }
    // The first and the last leaf go alone, since they may be covers.
    let inner = (spreads.lowerBound + 1, spreads.upperBound - 1)
    let cuts = (0...Self.innerBundles).map { inner.0 + (inner.1 - inner.0) * $0 / Self.innerBundles }
    let ends = Set(cuts + [spreads.lowerBound, spreads.upperBound]).sorted()
    bundles = zip(ends, ends.dropFirst()).map { $0..<$1 }
  }

  /// When the last rest ends.
  private var riffleStart: Double { Double(spreads.count - 1) * (hold + duration) + hold }

  /// How long it plays in all.
  var seconds: Double {
    bundles.isEmpty ? riffleStart : riffleStart + duration * (1 + Self.riffleStagger * Double(bundles.count - 1))
  }

  /// `time` counts from the start of the play.
  func positions(at time: Double) -> LeafPositions {
    if time > riffleStart, !bundles.isEmpty { return riffle(at: (time - riffleStart) / duration) }
    let period = hold + duration
    let played = min(max(time, 0), riffleStart)
    let done = (played / period).rounded(.down)
    let progress = smoothStep((played - done * period - hold) / duration)
    return LeafPositions(turned: min(Double(spreads.lowerBound) + done + progress, Double(spreads.upperBound)))
  }

  /// `time` is in turns' durations.
  private func riffle(at time: Double) -> LeafPositions {
    var positions = LeafPositions(turned: Double(spreads.lowerBound))
    positions.isRiffling = true
    for (index, leaves) in bundles.enumerated() {
      let delay = Self.riffleStagger * Double(bundles.count - 1 - index)
      let progress = 1 - smoothStep(time - delay)
      if progress == 1 { positions.turnedCount = leaves.upperBound }
      if progress > 0, progress < 1 { positions.flights.append(.init(leaves: leaves, progress: progress)) }
    }
    return positions
  }
}

/// Rises from 0 to 1 as its argument does, and starts and ends gently. Rounding noise next to either end is dropped, so
/// that a leaf lies exactly flat in the frame in which its turn ends.
func smoothStep(_ share: Double) -> Double {
  let noise = 1e-9
  if share < noise { return 0 }
  return share > 1 - noise ? 1 : share * share * (3 - 2 * share)
}
