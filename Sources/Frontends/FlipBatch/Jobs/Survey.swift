import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// What is wrong with a job, as far as that shows with no worker.
///
/// A job's checks come in stages, and the first that fails ends them. Running a long batch again for each stage would
/// be slow work, so a failed job is told all of this at once.
struct Survey {
  private static let mostAdded = 100

  /// The mistakes in its keys, or else in the plans of its outputs.
  private(set) var mistakes: [Problem.Entry] = []
  /// The pointers of the values that are of the wrong type or out of range.
  private(set) var wrongValues: Set<String?> = []
  /// The files that it names and that cannot be opened.
  private(set) var lostFiles: [(asset: Asset, entry: Problem.Entry)] = []

  init(_ document: JSON, base: String, limits: Limits) {
    var valid: Job?
    do {
      valid = try Job(document, limits: limits)
      _ = try valid?.plans(limits: limits)
    } catch {
      mistakes = Problem(error).withoutLines.entries
      wrongValues = Set(error.mistakes.filter { $0.kind == .wrongValue }.map(\.pointer))
    }
    guard let job = valid ?? Job.salvaged(from: document, limits: limits) else { return }
    for (asset, pointer) in job.assets where job.dataURI(of: asset) == nil {
      let path = PathRules.anywhere.path(of: asset.name, in: base)
      do {
        _ = try PathRules.anywhere.openFile(path)
      } catch {
        let problem = Problem(error, reading: asset, at: .file(path, .anywhere), pointer: pointer)
        lostFiles += problem.entries.map { (asset, $0) }
      }
    }
  }

  /// A problem's entries, and after them the survey's for the places of which the problem says nothing.
  func completing(_ entries: [Problem.Entry]) -> [Problem.Entry] {
    let told = Set(entries.map(\.pointer))
    // A daemon may have a shader of that name in a folder of its own.
    let found = mistakes + lostFiles.filter { $0.asset.kind != .shader }.map(\.entry)
    return entries + found.filter { !told.contains($0.pointer) }.prefix(Self.mostAdded)
  }
}
