extension Scheduler {
  /// Shares out the frames of a job with clips, so that each worker goes on where it left off.
  ///
  /// A worker's decoders go only forward. To start elsewhere, it has to decode from the keyframe before, and frames that
  /// two workers took in turns would be decoded by both.
  struct Stretches {
    /// A worker starts in the middle of another's stretch only for this much work. Less would not pay for the seek.
    private static let leastSplitSeconds = 0.4

    let job: Int
    let entry: Entry
    let seats: [Seat]

    /// The idle seats whose next frame is still to be drawn.
    var continuingSeats: [Int] {
      seats.indices.filter { seats[$0].user == nil && seats[$0].nextFrames[job].map(entry.pending.contains) == true }
    }

    /// The frames from which a seat's next run is taken. Nil when all that are left are better left to other seats.
    func frames(for seat: Int) -> Range<Int>? {
      let pending = entry.pending.ranges
      if let next = seats[seat].nextFrames[job], let own = pending.first(where: { $0.contains(next) }) {
        return next..<own.upperBound
      }
      let approached = Set(seats.filter { $0.lastJob == job && $0.user != nil }.compactMap { $0.nextFrames[job] })
      if let unclaimed = pending.first(where: { !approached.contains($0.lowerBound) }) { return unclaimed }
      guard let longest = pending.max(by: { $0.count < $1.count }) else { return nil }
      let half = longest.suffix((longest.count + 1) / 2)
      return Double(half.count) * entry.secondsPerFrame >= Self.leastSplitSeconds ? half : nil
    }
  }
}
