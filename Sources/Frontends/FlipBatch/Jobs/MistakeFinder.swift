import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Finds all that is wrong with a job, as far as that shows with no worker.
///
/// A job's checks come in stages, and the first that fails ends them. Running a long batch again for each stage would
/// be slow work, so a failed job is told all of this at once.
struct MistakeFinder {
  private static let mostAdded = 100

  /// The mistakes in its keys, or else in the plans of its outputs.
  private var mistakes: [Diagnostic] = []
  /// The files that it names and that cannot be opened.
  private(set) var lostFiles: [(asset: Asset, mistake: Diagnostic)] = []

  init(_ document: JSON, base: String, limits: Limits) {
    var valid: Job?
    do {
      valid = try Job(document, limits: limits)
      _ = try valid?.plans(limits: limits)
    } catch {
      mistakes = error.diagnostics
    }
    guard let job = valid ?? Job.salvaged(from: document, limits: limits) else { return }
    for (asset, pointer) in job.assets where job.dataURI(of: asset) == nil {
      let path = PathRules.anywhere.path(of: asset.name, in: base)
      if asset.pages != nil, PageFolder.pictures(at: path, rules: .anywhere) != nil { continue }
      do {
        _ = try PathRules.anywhere.openFile(path)
      } catch {
        let problem = Problem(error, reading: asset, at: .file(path, .anywhere), pointer: pointer)
        lostFiles += problem.diagnostics.map { (asset, $0) }
      }
    }
  }

  /// The known mistakes, followed by those found here at other places of the job.
  func completing(_ known: [Diagnostic]) -> [Diagnostic] {
    let told = Set(known.map(\.pointer))
    // A daemon may have a shader of that name in a folder of its own.
    let found = mistakes + lostFiles.filter { $0.asset.kind != .shader }.map(\.mistake)
    return known + found.filter { !told.contains($0.pointer) }.prefix(Self.mostAdded)
  }
}
