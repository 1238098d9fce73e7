/// Counts the worker time that each of several rivals has had, so that the one that has had the least can go next.
struct FairShares<Rival: Hashable> {
  /// How far a newcomer may start behind the rival that was served last.
  private static var longestLag: Double { 0.05 }
  /// The most time that a rival saves up by waiting. With more, it would shut the others out once it runs.
  private static var mostCredit: Double { 0.25 }

  private var served: [Rival: Double] = [:]
  /// What a rival would have had by now if all had shared evenly. A newcomer starts here, neither owing nor owed.
  private var evenShare = 0.0

  subscript(rival: Rival) -> Double { served[rival] ?? evenShare }

  mutating func add(_ rival: Rival) { served[rival] = self[rival] }
  mutating func remove(_ rival: Rival) { served[rival] = nil }

  /// Charges for work that is handed out while `count` rivals want some.
  mutating func serve(_ rival: Rival, seconds: Double, among count: Int) {
    let before = max(self[rival], evenShare - Self.mostCredit)
    let advanced = evenShare + seconds / Double(count)
    evenShare = min(max(advanced, before), before + Self.longestLag)
    served[rival] = before + seconds
  }

  /// Corrects a charge, once the work has taken more or less time than was expected.
  mutating func correct(_ rival: Rival, by seconds: Double) { served[rival]? += seconds }
}
