extension Scheduler {
  /// Ties together the outputs of one job that is costly to have open, because workers must cache its large images or
  /// because it runs encoders.
  package struct OutputFamily {
    let number: Int
    let hasLargeImages: Bool

    package init(number: Int, hasLargeImages: Bool) {
      self.number = number
      self.hasLargeImages = hasLargeImages
    }
  }

  /// What the scheduler needs to know of one worker.
  package struct Seat {
    /// The user for whom the worker is busy. Nil when it is idle.
    package var user: UInt32?
    /// The job that it drew last, whose last frame it still has.
    package var lastJob: Int?
    /// For each job with clips, the frame at which its decoders stand once its run has ended.
    package var nextFrames: [Int: Int] = [:]
    /// The family whose images fill its cache, and for how long they have.
    package var cacheOwner: (family: Int, seconds: Double)?

    package init() {}
  }

  /// Chooses a worker for a job.
  ///
  /// A worker's cache holds the large images of one family, the cache owner, and decoding another's takes as long as
  /// dozens of frames do. So a worker stays with that family, and others wait for a worker unless waiting is unfair.
  struct WorkerChooser {
    /// The sums of a family's jobs.
    private struct Totals {
      let user: UInt32
      let hasLargeImages: Bool
      var wholeSize = 0.0
      var sizeLeft = 0.0
      var secondsLeft = 0.0
      var hasStarted = false

      func isSmall(beside other: Totals) -> Bool { wholeSize * smallJobRatio <= other.sizeLeft }
    }

    /// A family is small beside one that has this many times as much left to do.
    private static let smallJobRatio = 4.0
    /// How long a cache owner keeps its worker from another user's job: about ten times what a photo takes to decode.
    private static let turnSeconds = 3.0
    /// After this long, a cache owner's measured time is no longer mostly that of decoding.
    private static let settlingSeconds = 0.5
    /// Until it is measured, a job's time is a guess that leaves out encoding, and may well be this many times too low.
    private static let unmeasuredCostFactor = 4.0

    private let workers: Int
    private let seats: [Seat]
    private let idle: [Int]
    /// The families with frames left to hand out. The others need their images no more.
    private var families: [Int: Totals] = [:]

    init(seats: [Seat], entries: some Sequence<Entry>, workers: Int) {
      self.seats = seats
      self.workers = workers
      idle = seats.indices.filter { seats[$0].user == nil }
      for entry in entries {
        guard let outputFamily = entry.demand.family else { continue }
        var family =
          families[outputFamily.number] ?? Totals(user: entry.user, hasLargeImages: outputFamily.hasLargeImages)
        let framesLeft = Double(entry.pending.count)
        family.wholeSize += entry.demand.frameSize * Double(entry.demand.frames.count)
        family.sizeLeft += entry.demand.frameSize * framesLeft
        family.secondsLeft += entry.secondsPerFrame * framesLeft
        family.hasStarted = family.hasStarted || entry.hasStarted
        families[outputFamily.number] = family
      }
      families = families.filter { $0.value.sizeLeft > 0 }
    }

    /// The index of an idle seat, or nil when the job has to wait.
    /// `continuing` are the seats that can go on with a stretch of it, and come first.
    func seat(for job: Int, of outputFamily: OutputFamily?, continuing: [Int]) -> Int? {
      let vacant = idle.first { cacheOwner(of: seats[$0]) == nil }
      let anySeat = continuing.first ?? idle.first { seats[$0].lastJob == job } ?? vacant ?? idle.first
      guard let number = outputFamily?.number, let family = families[number] else { return anySeat }
      guard family.hasLargeImages else {
        let mayRun = family.hasStarted || mayStartEncoder(family)
        return mayRun ? anySeat : nil
      }
      if let own = (continuing + idle).first(where: { seats[$0].cacheOwner?.family == number }) { return own }
      guard family.hasStarted || !mustWaitForDisplaced(family) else { return nil }
      return vacant ?? idle.first { mayTake(seats[$0], for: number, family) }
    }

    private func cacheOwner(of seat: Seat) -> Totals? { seat.cacheOwner.flatMap { families[$0.family] } }
    private func seatCount(ofFamily number: Int?) -> Int { seats.count { $0.cacheOwner?.family == number } }
    private func seatCount(ofUser user: UInt32) -> Int { seats.count { cacheOwner(of: $0)?.user == user } }

    /// One encoder more than there are workers keeps every core busy.
    private func mayStartEncoder(_ family: Totals) -> Bool {
      let rivals = families.values.count { other in
        other.user == family.user && other.hasStarted && !other.hasLargeImages && !family.isSmall(beside: other)
      }
      return rivals <= workers
    }

    /// Whether the user has a started family that has lost all of its workers. That one goes on before another starts,
    /// so that few are open at once.
    private func mustWaitForDisplaced(_ family: Totals) -> Bool {
      families.contains { number, other in
        other.user == family.user && other.hasLargeImages && other.hasStarted
          && seatCount(ofFamily: number) == 0
          && !family.isSmall(beside: other)
      }
    }

    /// Whether a family may put its images in the place of those of a seat's cache owner.
    private func mayTake(_ seat: Seat, for number: Int, _ family: Totals) -> Bool {
      guard let cacheOwner = cacheOwner(of: seat) else { return true }
      let stay = seat.cacheOwner?.seconds ?? 0
      let ownSeats = seatCount(ofFamily: number)
      if ownSeats == 0 {
        if family.isSmall(beside: cacheOwner) { return true }
        // Size does not show that a cache owner's frames are slow. Their measured time does.
        let secondsLeft = family.secondsLeft * (family.hasStarted ? 1 : Self.unmeasuredCostFactor)
        if stay >= Self.settlingSeconds, secondsLeft * Self.smallJobRatio <= cacheOwner.secondsLeft { return true }
      }
      // With a lead of only one seat, a swap would just give the lead to the other side.
      guard cacheOwner.user != family.user else { return seatCount(ofFamily: seat.cacheOwner?.family) > ownSeats + 1 }
      let lead = seatCount(ofUser: cacheOwner.user) - seatCount(ofUser: family.user)
      guard lead == 1 else { return lead > 1 }
      return stay >= Self.turnSeconds || family.isSmall(beside: cacheOwner)
    }
  }
}
