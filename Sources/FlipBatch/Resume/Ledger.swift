import FlipEngine
import FlipJSON
import FlipProtocol
import Posix

/// The resume records in one `.flipd-batch` folder.
///
/// Each run appends to a file of its own and reads everyone's, so shards need no locks, which network file systems may
/// lack. A record stays true for good: one that is out of date just has a seal that nothing matches.
final class Ledger: Sendable {
  /// What a finished job's status said that the job itself does not.
  struct Finished: Sendable {
    let warnings: [String]
    /// Both are nil in a record that has none.
    var fps: Double?
    var outputs: [OutputStatus]?
  }

  private struct Record {
    let output: String
    let seal: Digest
    /// Seconds since 1970.
    let time: Double
    let finished: Finished
  }

  /// Lines of any other version are passed over, which at worst renders a job again.
  private static let version = 1.0
  /// The last line of a file whose writer has finished.
  private static let closingLine = line(.object(["closed": .bool(true)]))
  /// Past this many files, the closed ones are merged.
  private static let mostFiles = 8
  private static let mostReadings = 3

  let folder: String
  private let ownFile: String
  private let hasWritten = Monitor(false)
  /// Each finished job, by its seal.
  private let known: [Digest: Finished]

  /// `reads` loads the records of earlier runs, and `tidies` merges their files.
  init(in parent: String, reads: Bool, tidies: Bool) {
    folder = Path.resolve(".flipd-batch", in: parent)
    ownFile = Self.newFile(in: folder)
    if tidies { try? Self.mergeClosedFiles(in: folder) }
    known = reads ? Self.readRecords(in: folder) : [:]
  }

  private static func readRecords(in folder: String) -> [Digest: Finished] {
    var known: [Digest: Finished] = [:]
    // A file that has vanished was merged into a new one by another run, so the folder is listed again.
    for _ in 0..<mostReadings {
      var hasMissedOne = false
      for path in files(in: folder) {
        if let text = try? Descriptor.reading(path).readAll() {
          forEachRecord(in: text) { known[$0.seal] = $0.finished }
        } else {
          hasMissedOne = true
        }
      }
      if !hasMissedOne { break }
    }
    return known
  }

  /// Nil unless the job's outputs are whole and up to date.
  func finished(_ recipe: Recipe) -> Finished? { known.isEmpty ? nil : recipe.seal().flatMap { known[$0] } }

  /// Records a finished job, unless one of its files is missing.
  func add(_ recipe: Recipe, status: JobStatus) throws {
    guard let seal = recipe.seal() else { return }
    var finished = Finished(warnings: status.warnings, fps: status.fps, outputs: status.outputs)
    for index in status.outputs.indices { finished.outputs?[index].output = nil }
    let line = Self.line(Record(output: recipe.output, seal: seal, time: Host.wallTime, finished: finished))
    try hasWritten.locked { hasWritten in
      if !hasWritten { _ = try Folder.make(folder) }
      // Not kept open: a batch of job files can have thousands of ledgers, and closing is what NFS shows to other nodes.
      let file = try Descriptor.appending(to: ownFile)
      try file.write(line)
      try file.flush()
      hasWritten = true
    }
  }

  /// Marks this run's file as one that a later run may merge.
  func close() { if hasWritten.value { try? Descriptor.appending(to: ownFile).write(Self.closingLine) } }

  private static func newFile(in folder: String) -> String { Path.resolve(Host.randomID() + ".jsonl", in: folder) }

  private static func files(in folder: String) -> [String] {
    let names = (try? Folder(path: folder).names()) ?? []
    return names.filter { $0.hasSuffix(".jsonl") }.map { Path.resolve($0, in: folder) }
  }

  private static func line(_ members: JSON) -> [UInt8] {
    (JSON.object(["version": .number(version)]) + members).bytes + [.lineFeed]
  }

  private static func line(_ record: Record) -> [UInt8] {
    let finished = record.finished
    return line(
      .object([
        "output": .string(record.output), "seal": .string(record.seal.hex), "time": .number(record.time),
        "warnings": finished.warnings.isEmpty ? nil : .array(finished.warnings.map(JSON.string)),
        "fps": finished.fps.map(JSON.number), "outputs": finished.outputs.map(JSON.init(encoding:)),
      ]))
  }

  /// Skips what it cannot read, such as the half line of a writer that was killed.
  private static func forEachRecord(in text: [UInt8], _ visit: (Record) -> Void) {
    for line in text.split(separator: .lineFeed) {
      var reader = JSONReader(Array(line))
      guard let json = try? reader.document(), json["version"]?.double == version, let output = json["output"]?.text,
        let seal = json["seal"]?.text.flatMap(Digest.init(hex:)), let time = json["time"]?.double
      else { continue }
      let finished = Finished(
        warnings: json["warnings"]?.items?.compactMap(\.text) ?? [], fps: json["fps"]?.double,
        outputs: json["outputs"].flatMap { try? [OutputStatus](json: $0.bytes) })
      visit(Record(output: output, seal: seal, time: time, finished: finished))
    }
  }

  /// Keeps the folder from growing with every run: only the newest record of each output stays.
  private static func mergeClosedFiles(in folder: String) throws {
    let paths = files(in: folder)
    guard paths.count > mostFiles else { return }
    var newest: [Digest: Record] = [:]
    var merged: [String] = []
    for path in paths {
      let file = try Descriptor.reading(path)
      let tail = max(try file.status().size - closingLine.count, 0)
      guard try file.read(upTo: closingLine.count, at: tail) == closingLine else { continue }
      merged.append(path)
      forEachRecord(in: try file.readAll()) { record in
        let key = Digest(of: record.output)
        if record.time >= newest[key]?.time ?? 0 { newest[key] = record }
      }
    }
    guard merged.count > 1 else { return }
    let file = try AtomicFile(path: newFile(in: folder))
    try file.descriptor.write(newest.values.flatMap { line($0) } + closingLine)
    try file.descriptor.sync()
    try file.publish()
    for path in merged { try Folder(path: folder).remove(Path.split(path).name) }
  }
}
