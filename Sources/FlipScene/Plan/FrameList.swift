/// The times that a job's output shows, and the numbers of their files.
package struct FrameList: Sendable {
  private enum Times {
    /// In frames of the job.
    case spaced(first: Double, last: Double)
    case listed([Double])
  }

  package private(set) var count: Int
  /// The number of the first file.
  package private(set) var firstNumber = 0
  /// How long the frames last when they are played, in seconds.
  package let duration: Double
  private var times: Times
  private let fps: Double

  init(_ job: Job, _ output: Output, limits: Limits) throws(JobError) {
    fps = job.rate
    if let listed = output.times {
      (times, count, duration) = (.listed(listed), listed.count, Double(listed.count) / fps)
    } else {
      let whole =
        job.duration.map { max(($0 * job.rate - 1e-6).rounded(.up), 1) }
        ?? ((job.lastAnimationEnd ?? 0) * job.rate - 1e-6).rounded(.up) + 1
      let (first, last) = output.frames.map { (Double($0.lowerBound), Double($0.upperBound)) } ?? (0, whole - 1)
      guard last < whole else {
        let message = "the job has frames 0 to \(Int(whole) - 1) only; ask for those, or give a longer \"duration\""
        throw JobError(.invalid, message, at: "/output/frames")
      }
      times = .spaced(first: first, last: last)
      count = output.count ?? Int(min(last - first + 1, 1e18))
      firstNumber = output.count == nil ? Int(first) : 0
      duration = (last - first + 1) / fps
    }
    guard count <= limits.count(.frames) else {
      let pointer =
        output.times != nil
        ? "/output/times" : output.count != nil ? "/output/count" : job.duration != nil ? "/duration" : "/layers"
      let cause = pointer == "/layers" ? "the last animation ends so late that " : ""
      throw JobError(.limit, limits.complaint(cause + "the job has \(count) frames", past: .frames), at: pointer)
    }
  }

  package func time(of index: Int) -> Double {
    switch times {
    case .listed(let times): times[index]
    case .spaced(let first, let last): (first + (last - first) * Double(index) / Double(max(count - 1, 1))) / fps
    }
  }

  /// Frames a second when they are played.
  package var rate: Double { Double(count) / duration }

  /// Shows the same stretch of time in fewer frames. They stay evenly spaced, so that the motion does not judder.
  mutating func thin(to fewer: Int) {
    if case .listed(let all) = times { times = .listed((0..<fewer).map { all[$0 * (count - 1) / max(fewer - 1, 1)] }) }
    count = fewer
  }
}
