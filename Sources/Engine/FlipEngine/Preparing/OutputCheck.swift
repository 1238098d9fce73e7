import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Finds what would go wrong with an output before anything is written.
package struct OutputCheck {
  /// A folder that takes more bytes than this is not searched for leftovers. Listing a large one for each job of a
  /// batch would take quadratic time.
  private static let largestListedFolder = 16 << 10

  /// Absolute.
  private let pattern: PathPattern
  private let plan: RenderPlan
  private let rules: PathRules

  package init(pattern: PathPattern, plan: RenderPlan, rules: PathRules) {
    self.pattern = pattern
    self.plan = plan
    self.rules = rules
  }

  private var numbers: Range<Int> { plan.fileNumbers }

  /// Returns why the folder cannot be written, if it cannot. Whether that refuses the job is the caller's choice.
  /// Throws when the path is forbidden, the disk lacks room, or the output would replace an input or a folder.
  @discardableResult
  package func run(protecting inputs: [String], needsRoom: Bool = true) throws(Problem) -> SystemError? {
    var obstacle: SystemError?
    let first = pattern.path(number: numbers.lowerBound)
    let (parent, name) = Path.split(first)
    do {
      let folder = try rules.nearestFolder(parent)
      if isFolder(folder, at: parent), let existing = folder.status(of: name, followingLinks: !rules.isConfined),
        existing.kind != .file, existing.kind != .link
      {
        let advice =
          existing.kind == .folder ? "is a folder; add a file's name" : "is not a regular file; for a pipe, use -o -"
        throw Problem(.invalidJob, "\(Suggestion.quote(first)) \(advice)", pointer: "/output")
      }
      try folder.checkWritable()
      if needsRoom { try Self.checkRoom(for: plan, in: folder) }
    } catch let error as SystemError {
      obstacle = error
    } catch {
      throw Problem(error, writing: first)
    }
    if let input = replaced(among: inputs) {
      throw Problem(
        .invalidJob, "the output would replace the job's own input \(Suggestion.quote(input))",
        remedy: "write elsewhere",
        pointer: "/output")
    }
    return obstacle
  }

  /// Whether `nearest` is the very folder at `path`, and not one above it.
  private func isFolder(_ nearest: Folder, at path: String) -> Bool {
    guard let node = try? FileStatus(path: path).node else { return false }
    return node == (try? nearest.node())
  }

  /// Throws when the frames are of a raw format, and would not fit on the folder's disk.
  package static func checkRoom(for plan: RenderPlan, in folder: Folder) throws(Problem) {
    guard let needed = plan.rawBytes, let free = try? folder.freeBytes(), needed > free else { return }
    let sizes = "the frames need \(needed) bytes, which is past the limit of the disk's free room, \(free) bytes"
    throw Problem(
      .limitExceeded, sizes, remedy: "ask for fewer or smaller frames, or a compressed format", pointer: "/output")
  }

  /// Refuses two outputs of one job that would write the same file.
  package static func checkDistinct(_ outputs: [PreparedOutput]) throws(Problem) {
    guard outputs.count > 1 else { return }
    let placed = outputs.compactMap { output in
      output.pattern.map { (plan: output.plan, files: OutputFiles($0.anchored(in: "/"), of: output.plan)) }
    }
    for (index, later) in placed.enumerated() {
      for earlier in placed[..<index] {
        guard let path = later.files.shared(with: earlier.files) else { continue }
        let clash = "\(Suggestion.quote(path)) is also a file of \(earlier.plan.pointer)"
        throw Problem(.invalidJob, clash, remedy: "give each output a path of its own", pointer: later.plan.pointer)
      }
    }
  }

  private func replaced(among inputs: [String]) -> String? {
    var protected = ProtectedFiles<String>()
    for input in inputs { protected.add(input, readBy: input) }
    return protected.firstReplaced(by: pattern, plan: plan)?.reader
  }

  /// A warning when frames of a longer, earlier run would remain after this one's.
  package func leftovers() -> Diagnostic? {
    guard pattern.isNumbered, !plan.isPartial else { return nil }
    let next = pattern.path(number: numbers.upperBound)
    let (parent, name) = Path.split(next)
    // Most often the folder is new, which one system call tells.
    guard Path.exists(parent), let folder = try? rules.openFolder(parent) else { return nil }
    guard let found = folder.status(of: name) != nil ? next : laterFrame(in: folder, at: parent) else { return nil }
    return .warning(
      .leftoverFrames, "higher-numbered frames of an earlier run remain, such as \(Suggestion.quote(found))")
  }

  /// The path of any frame in the folder that is numbered past this run's last.
  private func laterFrame(in folder: Folder, at path: String) -> String? {
    guard let size = folder.status(of: ".")?.size, size <= Self.largestListedFolder else { return nil }
    let paths = ((try? folder.names()) ?? []).map { Path.resolve($0, in: path) }
    return paths.first { pattern.number(in: $0) ?? 0 >= numbers.upperBound }
  }
}
