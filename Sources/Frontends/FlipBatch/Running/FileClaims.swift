import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import Hashing

/// Which files a batch's jobs read and write. It covers all rows, so that every shard comes to the same verdict.
package struct FileClaims: Sendable {
  /// Tells how many files a job writes that lasts as long as its clips.
  let probe: JobLengthProbe
  private let source: any JobSource
  /// For each job with an output that is taken: that output, the path, and the earlier job that has it.
  private var clashes: [Int: (pattern: PathPattern, path: String, owner: Int)] = [:]
  /// Each input, with the index of the first job that reads it.
  private var inputs = ProtectedFiles<Int>()

  package init(of source: any JobSource, limits: Limits) {
    self.source = source
    probe = JobLengthProbe(limits: limits)
    var owners: [Digest: Int] = [:]
    var overlaps = PathOverlapFinder(in: source, probe: probe)
    for index in 0..<source.count {
      let files = source.item(at: index).files
      for path in files.inputs { inputs.add(path, readBy: index) }
      for pattern in files.outputs {
        let key = Digest(of: pattern.text)
        if owners[key] == nil { overlaps.add(pattern, of: index) }
        let owner = owners[key] ?? index
        owners[key] = owner
        if owner != index, clashes[index] == nil { clashes[index] = (pattern, pattern.text, owner) }
      }
    }
    overlaps.forEachMeeting { index, pattern, path, owner in
      if clashes[index] == nil { clashes[index] = (pattern, path, owner) }
    }
  }

  /// Whether a file at this path would replace one that a job reads.
  package func isInput(_ path: String) -> Bool { inputs.reader(of: path) != nil }

  /// Says so when a job's output is an earlier job's output.
  func clash(at index: Int) -> Problem? {
    guard let (pattern, path, owner) = clashes[index] else { return nil }
    let output = source.item(at: index).filledJob?.outputs.first { $0.pattern == pattern }
    let taken = "\(Suggestion.quote(path)) is also the output of \(source.item(at: owner).place)"
    return Problem(.invalidJob, taken, remedy: "give each job a path of its own", pointer: output?.pointer)
  }

  /// Refuses a job whose output is an earlier job's output, or another job's input.
  func check(_ planned: PlannedJob, at index: Int) throws(Problem) {
    if let clash = clash(at: index) { throw clash }
    for output in planned.outputs {
      guard let (path, reader) = inputs.firstReplaced(by: output.pattern, plan: output.plan) else { continue }
      let name = Suggestion.quote(path)
      let input =
        reader == index ? "the job's own input \(name)" : "\(name), an input of \(source.item(at: reader).place)"
      let message = "the output would replace \(input)"
      throw Problem(.invalidJob, message, remedy: "write elsewhere", pointer: output.plan.pointer)
    }
  }
}
