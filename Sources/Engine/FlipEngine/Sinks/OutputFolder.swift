import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// The folder that holds all of an output's files. It stays open while the job runs, so that no other can pass for it.
struct OutputFolder: Sendable {
  let opened: Folder
  /// The name of the output's file, if it has only one.
  let fileName: String
  private let path: String
  private let rules: PathRules

  /// Makes the folder if it is missing.
  init(of pattern: PathPattern, rules: PathRules) throws {
    (path, fileName) = Path.split(pattern.prefix)
    self.rules = rules
    opened = try rules.makeFolder(path)
  }

  /// Throws when the path leads elsewhere by now. Some files are then not where the job's status says.
  func checkInPlace() throws {
    // Without roots that the folder could have left, one system call tells where the path leads.
    let found = rules.isConfined ? try? rules.openFolder(path).node() : try? FileStatus(path: path).node
    if try found == opened.node() { return }
    let cause = "the folder \(Problem.quote(path: path)) was moved or removed while the job ran"
    throw Problem(.writeFailed, "\(cause), and files went with it", remedy: "run the job again", pointer: "/output")
  }
}
