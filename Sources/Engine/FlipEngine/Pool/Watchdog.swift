import FlipScene
import Posix

/// Judges whether a worker or an encoder has hung or passed a limit. It keeps no clock and does no input or output.
struct Watchdog {
  /// What a process has used so far.
  struct Usage {
    /// Resident memory, in bytes.
    var memory: Int
    /// Processor time, in the kernel's ticks.
    var ticks: Int
  }

  /// What the process should be doing, which sets how long it may take.
  enum Duty {
    case drawing
    case probing(files: Int)
    case encoding
  }

  enum Verdict: Equatable {
    /// It does not compute, so the trouble lies with the process, and another may do the work.
    case hung
    /// It computes, but past `frameSeconds`. Any other process would do the same.
    case tooSlow
    case tooLarge(bytes: Int)
  }

  /// However low `frameSeconds` is, a process may wait this long for a disk, and take this long over a file.
  private static let leastPauseSeconds = 1.0
  private static let leastProbeSeconds = 10.0
  /// A worker reports quick frames together, so its report may come this much later than a frame's end.
  private static let reportingDelay = 0.02
  /// A silent worker counts as hung when its processor time rose in fewer than one of this many measurements.
  private static let looksForEachBusyOne = 4

  /// The processor time that the last look found.
  private(set) var ticks = 0
  /// When the process last gave a sign of life.
  private(set) var lastHeard: Double
  private var lastBusy: Double
  /// How often it was measured since `lastHeard`, and how many of those times its processor time had risen.
  private var looks = 0
  private var busyLooks = 0

  init(at now: Double) {
    lastHeard = now
    lastBusy = now
  }

  /// Starts the time limits anew: the process has reported, has been given work, or has good reason to wait.
  mutating func noteSignOfLife(at now: Double) {
    lastHeard = now
    lastBusy = now
    looks = 0
    busyLooks = 0
  }

  /// Takes one look at the process. Nil when all is well.
  mutating func judge(_ usage: Usage, doing duty: Duty, under limits: Limits, at now: Double) -> Verdict? {
    looks += 1
    if usage.ticks > ticks {
      ticks = usage.ticks
      busyLooks += 1
      lastBusy = now
    }
    if usage.memory > limits.count(.workerMemory) { return .tooLarge(bytes: usage.memory) }

    let frameSeconds = limits[.frameSeconds]
    let hasStalled = now - lastBusy > max(frameSeconds, Self.leastPauseSeconds)
    switch duty {
    case .drawing:
      return judgeSilence(allowing: frameSeconds, at: now)
    case .probing(let files):
      let allowed = max(frameSeconds, Self.leastProbeSeconds) * Double(max(files, 1))
      return hasStalled ? .hung : judgeSilence(allowing: allowed, at: now)
    case .encoding:
      return hasStalled ? .hung : nil
    }
  }

  private func judgeSilence(allowing seconds: Double, at now: Double) -> Verdict? {
    guard now - lastHeard > seconds + Self.reportingDelay else { return nil }
    // The first look also finds the time that was used before the silence began, so it does not count.
    let wasMostlyIdle = (busyLooks - 1) * Self.looksForEachBusyOne < looks
    return looks >= Self.looksForEachBusyOne && wasMostlyIdle ? .hung : .tooSlow
  }
}

extension Watchdog.Usage {
  /// `withDecoders` counts in the ffmpeg programs that a worker has started.
  init(of process: ChildProcess, withDecoders: Bool = false) {
    let usage = withDecoders ? process.usageWithChildren() : process.usage()
    self.init(memory: usage.memory, ticks: usage.ticks)
  }
}
