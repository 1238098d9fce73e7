import FlipEngine

extension Scheduler {
  /// Adds a job. A large one is a family of its own.
  mutating func add(
    _ job: Int, frames: RangeSet<Int>, pixels: Int, window: Int? = nil, pieceLength: Int? = nil, isUrgent: Bool = false,
    isLarge: Bool = false, user: UInt32 = 0
  ) {
    var demand = Demand(frames: frames, pixels: pixels)
    demand.window = window
    demand.pieceLength = pieceLength
    demand.isUrgent = isUrgent
    demand.family = isLarge ? OutputFamily(number: job, hasLargeImages: true) : nil
    demand.user = user
    add(job, demand)
  }
}
