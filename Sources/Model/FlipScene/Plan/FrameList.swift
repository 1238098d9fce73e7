/// The times that a job's output shows, and the numbers of their files.
package struct FrameList: Sendable {
  private enum Times {
    /// In frames of the job.
    case spaced(first: Double, last: Double)
    case listed([Double])
  }

  /// From 1 to the limit `frames`.
  package private(set) var count: Int
  /// The number of the first file.
  package private(set) var firstNumber = 0
  /// Whether the job's length depends on clips or pages that were not measured yet, so that it may have more frames than this.
  package private(set) var awaitsLength = false
  /// The stretch of the job that the frames play through, and the job's end. Nil for `times` and `count`.
  private(set) var played: (stretch: Range<Double>, jobEnd: Double)?
  /// For how many of the job's own frames they play.
  private let span: Int
  private var times: Times
  private let fps: Double

  /// `recordings` is nil until the job's files have been examined.
  init(_ job: Job, _ output: Output, limits: Limits, recordings: Recordings?) throws(Problem) {
    fps = job.rate
    if let listed = output.times {
      count = try Self.limited(Count(listed.count), by: limits, at: "/output/times")
      span = count
      times = .listed(listed)
      return
    }
    let whole = Self.length(of: job, recordings: recordings ?? [:])
    let isOpen = job.duration == nil
    awaitsLength =
      isOpen && recordings == nil
      && (job.clipUses.contains { !$0.video.loop } || job.playsBooks || job.awaitsPartCounts)
    let (first, length) = try Self.stretch(output.frames, of: whole, at: fps, mayGrow: awaitsLength)
    let lateEnd =
      "the last animation\(recordings?.isEmpty == false ? (job.hasBooks ? ", clip or book" : " or clip") : "") ends so late that "
    if let asked = output.count {
      count = try Self.limited(Count(asked), by: limits, at: "/output/count")
    } else if isOpen {
      count = try Self.limited(length, by: limits, at: "/layers", fps: fps, cause: lateEnd)
      firstNumber = first
    } else {
      count = try Self.limited(length, by: limits, at: "/duration", fps: fps)
      firstNumber = first
    }
    guard let span = length.int(upTo: Count.largest) else {
      let remedy = "end it sooner, or give a \"duration\" or \"frames\" for \"count\" to spread over"
      throw Problem(.invalidJob, "\(lateEnd)the job has \(length) frames", remedy: remedy, pointer: "/layers")
    }
    self.span = span
    times = .spaced(first: Double(first), last: Double(first + span - 1))
    if output.count == nil {
      let jobEnd = whole.int(upTo: Count.largest) ?? Count.largest
      played = (Double(first) / fps..<Double(first + span) / fps, Double(jobEnd) / fps)
    }
  }

  /// How many frames the job has.
  private static func length(of job: Job, recordings: Recordings) -> Count {
    let one = Count(1)
    let covering = job.length(with: recordings).frames(at: job.rate)
    // One more frame shows the final pose.
    return job.duration == nil ? covering + one : max(covering, one)
  }

  /// The frames of the job that the output is taken from.
  private static func stretch(_ asked: ClosedRange<Int>?, of whole: Count, at fps: Double, mayGrow: Bool)
    throws(Problem) -> (first: Int, length: Count)
  {
    let one = Count(1)
    guard let asked else { return (0, whole) }
    guard Count(asked.upperBound) < (mayGrow ? Count(Count.largest) : whole) else {
      let message = "the job has frames 0 to \(whole - one) only"
      let remedy = "ask for those, or give a longer \"duration\""
      let least = rate(giving: asked.upperBound + 1, inPlaceOf: whole, at: fps)
      throw Problem(.invalidJob, message, remedy: remedy, pointer: "/output/frames").caused(by: [
        .init("fps", least: least)
      ])
    }
    return (asked.lowerBound, Count(asked.upperBound) - Count(asked.lowerBound) + one)
  }

  /// The frame rate at which the time of `count` frames has about as many as are `wanted`.
  private static func rate(giving wanted: Int, inPlaceOf count: Count, at fps: Double) -> Double {
    fps * Double(wanted) / Double(count.int(upTo: Count.largest) ?? Count.largest)
  }

  /// `fps` is given where the count follows from it.
  private static func limited(
    _ count: Count, by limits: Limits, at pointer: String, fps: Double? = nil, cause: String = ""
  ) throws(Problem) -> Int {
    if let count = count.int(upTo: limits.count(.frames)) { return count }
    let most = fps.map { rate(giving: limits.count(.frames), inPlaceOf: count, at: $0) }
    let message = limits.complaint(cause + "the job has \(count) frames", past: .frames)
    throw Problem(.limitExceeded, message, pointer: pointer).caused(by: most.map { [.init("fps", most: $0)] } ?? [])
  }

  /// The time in the job, in seconds, that a frame shows.
  package func time(of index: Int) -> Double {
    switch times {
    case .listed(let times): times[index]
    case .spaced(let first, let last): (first + (last - first) * Double(index) / Double(max(count - 1, 1))) / fps
    }
  }

  /// From the earliest time to the latest.
  package var timeSpan: ClosedRange<Double> {
    guard case .listed(let times) = times else { return time(of: 0)...time(of: count - 1) }
    return (times.min() ?? 0)...(times.max() ?? 0)
  }

  /// How long the frames last when they are played.
  package var duration: Seconds { Seconds(Double(span) / fps) }

  /// Frames a second when they are played. It is finite and above 0.
  package var rate: Double { Double(count) / (Double(span) / fps) }

  /// When a frame starts as they are played.
  package func start(of index: Int) -> Seconds { Seconds(Double(index) / rate) }

  /// Drops frames until they play no faster than `rate`.
  mutating func thin(toRate rate: Double) { thin(to: duration.wholeFrames(at: rate).int(upTo: count) ?? count) }

  /// Shows the same stretch of time in fewer frames. They stay evenly spaced, so that the motion does not judder.
  mutating func thin(to wanted: Int) {
    let fewer = min(max(wanted, 1), count)
    if case .listed(let all) = times { times = .listed(Self.spread(fewer, over: all)) }
    count = fewer
  }

  /// So many of some times, evenly spaced from the first of them to the last. `count` is at most their number.
  package static func spread(_ count: Int, over times: [Double]) -> [Double] {
    (0..<count).map { index in times[index * (times.count - 1) / max(count - 1, 1)] }
  }
}
