import FlipProtocol
import FlipScene
import Posix

/// A prepared job, and where the engine is to put its frames.
package struct RenderOrder: Sendable {
  /// Where one output goes.
  package enum Destination: Sendable {
    /// The path that the job gives.
    case ownPath
    /// A path that flipd itself chose, to which the job's rules do not apply.
    case spool(PathPattern)
    /// Something that can only be written in order.
    case pipe(Descriptor)
    /// An empty file, for one frame.
    case file(Descriptor)
  }

  package let id: String
  package internal(set) var job: PreparedJob
  /// One for each output.
  package let destinations: [Destination]
  /// Frames that an earlier daemon has written to files of their own. Frames count through all outputs.
  package var framesDone = RangeSet<Int>()
  /// Goes ahead of its user's other jobs, between two of their frames.
  package var isUrgent = false
  /// Its row from `VideoGroups.takingTurn`. Only with a row do its small videos wait for others, to share an ffmpeg.
  package var batchRow: Int?

  /// Half a dozen jobs with images of this many pixels fill a worker's cache.
  private static let largeImagePixels = 2e6

  /// `destination` is asked once for each output.
  package init(id: String, job: PreparedJob, to destination: (PreparedOutput) -> Destination = { _ in .ownPath }) {
    self.id = id
    self.job = job
    destinations = job.outputs.map(destination)
  }

  /// Groups the job's outputs for the scheduler, if the job has large images or an encoder. Nil for any other job, and
  /// for an urgent one.
  func family(numbered number: Int) -> Scheduler.OutputFamily? {
    // A clip counts by one frame. Its decoder is as slow to start as a photo is to decode.
    let imagePixels = job.imageSizes.reduce(0) { $0 + $1.x * $1.y }
    let hasLargeImages = imagePixels > Self.largeImagePixels
    guard !isUrgent, hasLargeImages || job.outputs.contains(where: \.plan.needsEncoder) else { return nil }
    return Scheduler.OutputFamily(number: number, hasLargeImages: hasLargeImages)
  }

  /// An output's frames among those of all outputs.
  func frames(ofOutput index: Int) -> Range<Int> {
    let start = job.outputs.prefix(index).reduce(0) { $0 + $1.plan.frames.count }
    return start..<start + job.outputs[index].plan.frames.count
  }

  var writesToPipe: Bool {
    destinations.contains { if case .pipe = $0 { true } else { false } }
  }

  /// Nil when the output goes to no path.
  func place(ofOutput index: Int) -> (pattern: PathPattern, rules: PathRules)? {
    switch destinations[index] {
    case .ownPath: job.outputs[index].pattern.map { ($0, job.rules) }
    case .spool(let pattern): (pattern, .anywhere)
    case .pipe, .file: nil
    }
  }

  /// Those of `frames` that have files of their own, which are still in their place.
  package func stillWritten(_ frames: RangeSet<Int>) -> RangeSet<Int> {
    var found = RangeSet<Int>()
    for (index, output) in job.outputs.enumerated() where output.plan.layout == .separate {
      guard let pattern = place(ofOutput: index)?.pattern else { continue }
      let own = self.frames(ofOutput: index)
      for frame in frames.intersection(RangeSet(own)).ranges.joined() {
        let number = output.plan.frames.firstNumber + frame - own.lowerBound
        if Path.exists(pattern.path(number: number)) { found.insert(contentsOf: frame..<frame + 1) }
      }
    }
    return found
  }
}

/// How a job has ended.
package enum Outcome: Equatable, Sendable {
  case done
  case failed(Problem)
  case cancelled
}

/// A finished output, with the size and the rate that it really has.
package struct WrittenOutput: Sendable {
  let status: OutputStatus
  let fps: Double
  /// Says which settings were lowered to meet `maxBytes`.
  let warning: Diagnostic?
}

/// What happens to a job in the engine. Observers are called on the engine's threads, and must be quick.
package enum RenderEvent: Sendable {
  /// A first frame is being drawn. It comes for each output, and again when one starts over.
  case started
  /// The frames count through all outputs, and may come again. `bytes` is the change in size of `output`.
  case drew(Range<Int>, output: Int, bytes: Int)
  /// All outputs are in their places. The job's end follows.
  case wrote([WrittenOutput])
  case ended(Outcome)
}

extension JobStatus {
  /// Sets how long the job has run, to the millisecond.
  package mutating func note(seconds: Double) { self.seconds = (seconds * 1000).rounded() / 1000 }

  /// Takes over the sizes and the warnings of the finished outputs.
  package mutating func note(_ written: [WrittenOutput]) {
    outputs = written.map(\.status)
    fps = written.first?.fps ?? fps
    // A job that is drawn again after a power cut has its earlier warnings, as text.
    let known = Set(warnings)
    diagnostics += written.compactMap(\.warning).filter { !known.contains($0.description) }
  }

  /// Sets the final state, and the error of a job that has failed.
  package mutating func end(as outcome: Outcome) {
    switch outcome {
    case .done:
      state = .done
      framesDone = frameCount
    case .failed(let problem):
      state = .failed
      error = problem
    case .cancelled: state = .cancelled
    }
  }
}
