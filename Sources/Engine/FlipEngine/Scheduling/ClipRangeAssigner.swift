extension Scheduler {
  /// What a job's clips are expected to cost, in processor time.
  package struct Decoding {
    /// For each of the job's frames, on average.
    let secondsPerFrame: Double
    /// To start somewhere in the middle, from the keyframe before.
    let seekSeconds: Double

    package init(secondsPerFrame: Double, seekSeconds: Double) {
      self.secondsPerFrame = secondsPerFrame
      self.seekSeconds = seekSeconds
    }
  }

  /// Shares out the frames of a job with clips, so that little is decoded twice.
  ///
  /// A worker's decoders go only forward, and frames that two workers take in turns are decoded by both. So a worker
  /// goes on where it left off, and another joins in only where that saves more drawing than it adds decoding. ffmpeg's
  /// own threads can use the cores that are left.
  struct ClipRangeAssigner {
    /// A stretch is split when the drawing in its second half takes this many times as long as the seek.
    private static let leastGain = 2.0
    /// The least share of a frame's measured time that is taken to be drawing, since decoding is only estimated.
    private static let leastDrawingShare = 0.25
    /// Frames that must come in order are taken in turns when one takes this many times as long as its decoding.
    private static let leastRatioForTurns = 2.5

    let job: Int
    let entry: Entry
    let decoding: Decoding
    let seats: [Seat]

    /// The idle seats whose next frame is still to be drawn.
    var continuingSeats: [Int] {
      seats.indices.filter { seats[$0].user == nil && seats[$0].nextFrames[job].map(entry.pending.contains) == true }
    }

    /// The frames from which a seat's next run is taken. Nil when all that are left are better left to other seats.
    func frames(for seat: Int) -> Range<Int>? {
      let pending = entry.pending.ranges
      let approached = Set(seats.filter { $0.lastJob == job && $0.user != nil }.compactMap { $0.nextFrames[job] })
      if entry.demand.window != nil {
        let paysToTakeTurns = entry.secondsPerFrame > Self.leastRatioForTurns * decoding.secondsPerFrame
        return approached.isEmpty || paysToTakeTurns ? pending.first : nil
      }
      if let next = seats[seat].nextFrames[job], let own = pending.first(where: { $0.contains(next) }) {
        return next..<own.upperBound
      }
      if let unclaimed = pending.first(where: { !approached.contains($0.lowerBound) }) { return unclaimed }
      guard let longest = pending.max(by: { $0.count < $1.count }) else { return nil }
      let half = longest.suffix((longest.count + 1) / 2)
      let drawing = max(
        entry.secondsPerFrame - decoding.secondsPerFrame, entry.secondsPerFrame * Self.leastDrawingShare)
      return Double(half.count) * drawing >= Self.leastGain * decoding.seekSeconds ? half : nil
    }
  }
}
