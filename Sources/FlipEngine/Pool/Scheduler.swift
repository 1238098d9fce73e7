/// Decides which frames a free worker draws next. It keeps no clock and does no input or output.
package struct Scheduler {
  package struct Run: Equatable {
    package let job: Int
    package var frames: Range<Int>
  }

  private struct Entry {
    var pending: RangeSet<Int>
    let isUrgent: Bool
    /// Frames from here on wait until an ordered sink has room.
    var limit: Int
    let longestRun: Int
    var secondsPerFrame: Double
    /// Worker time that the job has had, on a scale that all jobs share.
    var served: Double
    /// Frames up to here go out one at a time, to learn which of them kills its worker.
    var carefulUntil = 0
  }

  /// Long enough that asking for work costs nothing, and short enough that a new job soon gets a worker.
  private static let runSeconds = 0.025

  private let workers: Int
  private var entries: [Int: Entry] = [:]
  /// What a job would have had by now if all had shared evenly. A new job starts here, neither owing nor owed.
  private var now = 0.0

  package init(workers: Int) { self.workers = workers }

  /// `window` is how far frames may run ahead of an ordered sink.
  package mutating func add(_ job: Int, frames: RangeSet<Int>, pixels: Int, window: Int? = nil, isUrgent: Bool = false)
  {
    entries[job] = Entry(
      pending: frames, isUrgent: isUrgent, limit: window ?? .max,
      longestRun: window.map { max($0 / (2 * workers), 1) } ?? 256,
      secondsPerFrame: 2e-4 + 2e-9 * Double(pixels), served: now)
  }

  package mutating func remove(_ job: Int) { entries[job] = nil }
  package mutating func allow(_ job: Int, framesBefore limit: Int) { entries[job]?.limit = limit }

  package mutating func next() -> Run? {
    let ready = entries.filter { $0.value.pending.ranges.first?.lowerBound ?? .max < $0.value.limit }
    let best = ready.min { a, b in
      (a.value.isUrgent ? 0 : 1, a.value.served, a.key) < (b.value.isUrgent ? 0 : 1, b.value.served, b.key)
    }
    guard let (job, entry) = best, let first = entry.pending.ranges.first else { return nil }
    var length = min(
      Int(min(Self.runSeconds / entry.secondsPerFrame, 1e6)), entry.longestRun, entry.limit - first.lowerBound)
    // With fewer jobs than workers, runs shorten toward the end, so that all workers finish together.
    if ready.count < workers { length = min(length, (first.count + workers - 1) / workers) }
    if first.lowerBound < entry.carefulUntil { length = 1 }
    let frames = first.prefix(max(length, 1))
    let cost = entry.secondsPerFrame * Double(frames.count)
    if !entry.isUrgent {
      now = min(max(now + cost / Double(ready.count), entry.served), entry.served + 2 * Self.runSeconds)
    }
    entries[job]?.pending.remove(contentsOf: frames)
    entries[job]?.served += cost
    return Run(job: job, frames: frames)
  }

  /// Notes how long some frames really took.
  package mutating func record(_ job: Int, frames: Int, seconds: Double) {
    guard frames > 0, var entry = entries[job] else { return }
    entry.served += max(seconds - entry.secondsPerFrame * Double(frames), 0)
    entry.secondsPerFrame = max((entry.secondsPerFrame + seconds / Double(frames)) / 2, 1e-6)
    entries[job] = entry
  }

  /// Takes back frames that were handed out and not drawn.
  package mutating func putBack(_ run: Run, afterDeath: Bool = false) {
    guard var entry = entries[run.job] else { return }
    entry.pending.insert(contentsOf: run.frames)
    entry.served -= entry.secondsPerFrame * Double(run.frames.count)
    if afterDeath { entry.carefulUntil = max(entry.carefulUntil, run.frames.upperBound) }
    entries[run.job] = entry
  }
}
