import FlipEngine
import FlipScene

/// Finds jobs whose output paths differ and still name one file, as `%d.png` and `1.png` do.
///
/// Planning every job to learn its frames' numbers would be slow. So a path is first cut around each number in it, and
/// only when another job's pattern has those two ends are the two jobs planned.
struct PathOverlapFinder {
  private let source: any JobSource
  private let probe: JobLengthProbe
  /// The jobs that have a numbered output, by a hash of what stands before and after the number.
  private var numbered: [Int: [Int]] = [:]
  /// The outputs of the jobs that have been planned, by index.
  private var knownOutputs: [Int: [OutputFiles]] = [:]

  init(in source: any JobSource, probe: JobLengthProbe) {
    self.source = source
    self.probe = probe
  }

  /// Notes an output of the job at `index`.
  mutating func add(_ pattern: PathPattern, of index: Int) {
    guard pattern.isNumbered else { return }
    numbered[Self.key(Array(pattern.prefix.utf8)[...], Array(pattern.suffix.utf8)[...]), default: []].append(index)
  }

  /// Visits the later of each two jobs that meet, with its output, a file of both, and the earlier job.
  mutating func forEachMeeting(_ visit: (_ index: Int, PathPattern, _ path: String, _ owner: Int) -> Void) {
    guard !numbered.isEmpty else { return }
    for index in 0..<source.count {
      let outputs = source.item(at: index).filledJob?.outputs ?? []
      let suspects = outputs.flatMap { jobs(thatCouldWrite: $0.pattern.path(number: 0)) }
      for other in Set(suspects).sorted() where other != index {
        let earlier = min(index, other)
        let later = max(index, other)
        if let (pattern, path) = sharedFile(of: later, with: earlier) { visit(later, pattern, path, earlier) }
      }
    }
  }

  private static func key(_ prefix: ArraySlice<UInt8>, _ suffix: ArraySlice<UInt8>) -> Int {
    var hasher = Hasher()
    hasher.combine(prefix.count)
    for end in [prefix, suffix] { end.withUnsafeBytes { hasher.combine(bytes: $0) } }
    return hasher.finalize()
  }

  private func jobs(thatCouldWrite path: String) -> [Int] {
    let bytes = Array(path.utf8)
    let digits = UInt8(ascii: "0")...UInt8(ascii: "9")
    var found: [Int] = []
    for start in bytes.indices where digits.contains(bytes[start]) {
      for last in bytes[start...].prefix(PathPattern.mostDigits).prefix(while: digits.contains).indices {
        found += numbered[Self.key(bytes[..<start], bytes[(last + 1)...])] ?? []
      }
    }
    return found
  }

  private mutating func sharedFile(of index: Int, with other: Int) -> (PathPattern, String)? {
    for own in outputs(of: index) {
      for theirs in outputs(of: other) {
        if let shared = own.shared(with: theirs) { return (own.pattern, shared) }
      }
    }
    return nil
  }

  /// Empty for a job with mistakes, which writes nothing.
  private mutating func outputs(of index: Int) -> [OutputFiles] {
    if let known = knownOutputs[index] { return known }
    let item = source.item(at: index)
    let planned = try? PlannedJob(item.request.get(), limits: item.limits, probe: probe)
    let outputs = (planned?.outputs ?? []).map { OutputFiles($0.pattern, of: $0.plan) }
    knownOutputs[index] = outputs
    return outputs
  }
}
