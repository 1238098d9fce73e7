import FlipBatch
import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// A job as the command line names it, with the flags applied and its values filled in.
struct JobFile {
  /// Nil for a job that flipd wrote itself.
  let name: String?
  let filled: FilledTemplate
  /// The folder against which its paths resolve.
  let base: String
  /// The job's own file, if it has one, which no output may replace.
  let ownPath: [String]
  let writesToStandardOutput: Bool
  /// The job before the flags were put in.
  private let original: JSON
  private let overrides: Overrides?
  private let limits: Limits

  /// `-` is standard input.
  init(_ operand: String, _ overrides: Overrides, limits: Limits) throws {
    let file = InputFile(operand)
    name = file.name
    base = file.base
    ownPath = file.isPiped ? [] : [file.absolutePath]
    writesToStandardOutput = overrides.writesToStandardOutput
    self.overrides = overrides
    self.limits = limits
    do {
      original = try Job.document(file.read(limit: limits.count(.jobBytes)), limits: limits)
      filled = try overrides.fill(original)
    } catch let error as SystemError {
      throw Problem(.badInput, "cannot read the job \(Suggestion.quote(operand)): \(error)")
    } catch {
      throw JobFailure(source: name, problem: Problem(error))
    }
  }

  init(_ job: Job, _ overrides: Overrides?, limits: Limits) throws {
    name = nil
    original = job.json
    filled = try overrides?.fill(original) ?? Template(original, isGivenValues: false).fill([:], limits: limits)
    base = Path.current
    ownPath = []
    self.overrides = overrides
    self.limits = limits
    writesToStandardOutput = overrides?.writesToStandardOutput ?? false
  }

  var document: JSON { filled.document }

  private var numbered: [Bool] { writesToStandardOutput ? [false] : [] }

  /// Has the job and its files checked. Problems and warnings are in terms of the file and the flags.
  func prepare(with preparer: Preparer, depth: Preparer.Depth = .headers) throws -> PreparedJob {
    let checked = try read()
    var submission = Submission(filled.isChanged ? checked.job.json : document, base: base)
    submission.checked = checked
    submission.numbered = numbered
    submission.otherInputs = ownPath
    var job = try explaining { try preparer.prepare(submission, depth: depth) }
    job.warnings = explain(warnings: job.warnings)
    return job
  }

  /// A job's warnings in terms of the template that it was made from.
  func explain(warnings: [String]) -> [String] { filled.explain(warnings: warnings) }

  /// Checks what needs no worker, so that a mistake is reported at once.
  func read() throws -> (job: Job, plans: [RenderPlan]) {
    try explaining {
      let job = try Job(document, limits: limits)
      return (job, try job.plans(limits: limits, numbered: numbered))
    }
  }

  /// Adds the file's name and lines to a problem.
  func explaining<Result>(_ body: () throws -> Result) throws -> Result {
    do {
      return try body()
    } catch  where error is Problem || error is JobError {
      throw failure(Problem(error))
    }
  }

  /// A problem in terms of the file and the flags.
  func failure(_ problem: Problem) -> JobFailure {
    let problem = problem.withoutRepeats(in: filled)
    let flags = overrides?.culprits(of: problem, in: original, limits: limits) ?? []
    return JobFailure(source: name, problem: locate(problem), flags: flags)
  }

  /// A daemon's lines are those of the text that it was sent, and pointers mean nothing in a job that the user never saw.
  private func locate(_ problem: Problem) -> Problem {
    let entries = problem.entries.map {
      Problem.Entry(detail: $0.detail, pointer: name == nil ? nil : $0.pointer, line: nil, column: nil)
    }
    return Problem(problem.code, entries: entries).explained(by: filled)
  }
}
