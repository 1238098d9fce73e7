import FlipEngine
import FlipProtocol

/// What the journal keeps of a job, beside its text.
struct JobRecord: Sendable {
  /// What does not change once the job is accepted. It is stored as JSON, so a new key needs a migration.
  struct Terms: Codable, Sendable {
    var base: String
    /// One for each output.
    var outputs: [Files]
    /// The size of its text.
    var textBytes: Int
    /// How much there is to draw: see `Lanes.work`.
    var work: Double
    /// Set for a job that was made from one of the daemon's templates.
    var template: TemplateScope?
    /// Whether it was accepted although it lacked a font.
    var toleratesMissingFonts = false
  }

  /// How an output's files are named.
  struct Files: Codable, Sendable {
    /// The number in the name of the first file.
    var firstNumber: Int
    var hasSeparateFiles: Bool
  }

  /// How far the job has come. It is stored as JSON too.
  struct Progress: Codable, Sendable {
    /// The job's files as they were when these frames were drawn.
    var stamps: [String]
    /// The ranges of frames that are done. Frames count through all outputs.
    var runs: [Range<Int>] = []
  }

  var status: JobStatus
  var owner: UInt32
  var idempotencyKey: String?
  var terms: Terms
  var progress: Progress
  /// What the job takes up in the state folder, or is known to need.
  var storedBytes: Int
  /// Whether its row could not be read. It has then failed, and little else is known of it.
  var isDamaged = false

  var id: String { status.id }

  var usesSpool: Bool { status.outputs.contains { $0.output == nil } }
  var outputPaths: [String] { status.outputs.compactMap(\.output) }

  var framesDone: RangeSet<Int> {
    get { RangeSet(progress.runs) }
    set {
      progress.runs = Array(newValue.ranges)
      status.framesDone = newValue.count
    }
  }
}

extension JobRecord {
  /// The record of a job that is about to be accepted.
  init(_ job: PreparedJob, id: String, key: String?) {
    let files = job.outputs.map {
      Files(firstNumber: $0.plan.frames.firstNumber, hasSeparateFiles: $0.plan.layout == .separate)
    }
    let spooledBytes = job.outputs.filter { $0.pattern == nil }.compactMap(\.plan.rawBytes).reduce(0, +)
    let work = job.outputs.map { Lanes.work(frames: $0.plan.frames.count, size: [$0.plan.width, $0.plan.height]) }
    let terms = Terms(
      base: job.base, outputs: files, textBytes: job.text.count, work: work.reduce(0, +), template: job.scope)
    var status = job.status(id: id)
    status.createdAt = Timestamp.now
    self.init(
      status: status, owner: job.user, idempotencyKey: key, terms: terms,
      progress: Progress(stamps: job.inputStamps), storedBytes: job.text.count + spooledBytes)
  }

  /// Finds the job's file with this index, which counts through all outputs.
  func file(at index: Int) -> (output: Int, number: Int, isWritten: Bool)? {
    var rest = index
    var firstFrame = 0
    for (position, (output, files)) in zip(status.outputs, terms.outputs).enumerated() where rest >= 0 {
      if rest < output.fileCount {
        let isWritten = status.state == .done || (files.hasSeparateFiles && framesDone.contains(firstFrame + rest))
        return (position, files.firstNumber + rest, isWritten)
      }
      rest -= output.fileCount
      firstFrame += output.frameCount
    }
    return nil
  }
}
