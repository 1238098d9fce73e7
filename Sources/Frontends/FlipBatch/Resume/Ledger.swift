import FlipEngine
import FlipJSON
import FlipProtocol
import Hashing
import Posix

/// The records in one `.flipd-batch` folder, by which `--resume` knows which jobs are done.
///
/// A record holds a seal: a digest of the job, its inputs and its output files, from `JobFingerprint`. A job is done if
/// its seal today is in a record. Earlier records are read once, in `init`. After that the batch's threads and the
/// `OutputSyncer`'s thread append under a lock.
///
/// Each run appends to a file of its own and reads everyone's, so shards need no locks, which network file systems may
/// lack. A record stays true for good: one that is out of date just has a seal that nothing matches.
///
/// After a power cut, a file can have its size and time but not its bytes. So a record holds only in the boot that
/// wrote it, until a later line says that a sync has settled it.
final class Ledger: Sendable {
  /// What a finished job's status said that the job itself does not.
  struct Finished: Sendable {
    /// With their places in the job, since the template may have changed and still give the same job.
    let warnings: [Diagnostic]
    /// The rate and the outputs as they were written. Nil if the record lacks them.
    var fps: Double?
    var outputs: [OutputStatus]?
  }

  private struct Record {
    let output: String
    let seal: Digest
    /// Seconds since 1970.
    let time: Double
    let finished: Finished
    /// The boot in which its files were written. Nil once they are known to be on the disk.
    var boot: String?
  }

  /// What some of the ledger's files say.
  private struct Contents {
    var records: [Digest: Record] = [:]
    var settled: Set<Digest> = []

    /// Skips what it cannot read, such as the half line of a writer that was killed.
    mutating func add(_ text: [UInt8]) {
      for line in text.split(separator: .lineFeed) {
        var reader = JSONReader(Array(line))
        guard let json = try? reader.document(), json["version"]?.double == version else { continue }
        settled.formUnion(json["settled"]?.items?.compactMap { $0.text.flatMap(Digest.init(hex:)) } ?? [])
        if let record = record(in: json) { records[record.seal] = record }
      }
    }

    func isSettled(_ record: Record) -> Bool { record.boot == nil || settled.contains(record.seal) }
  }

  /// Lines of any other version are passed over, which at worst renders a job again.
  private static let version = 1.0
  /// The last line of a file whose writer has finished.
  private static let closingLine = line(.object(["closed": .bool(true)]))
  /// Past this many files, the closed ones are merged.
  private static let mostFiles = 8
  private static let mostReadings = 3
  private static let mostSealsInLine = 100

  let folder: String
  private let ownFile: String
  private let hasWritten = Monitor(false)
  private let known: Contents
  private let syncer: OutputSyncer?

  /// `reads` loads the records of earlier runs, and `tidies` merges their files. A dry run has no `syncer`.
  init(in parent: String, reads: Bool, tidies: Bool, syncer: OutputSyncer?) {
    self.syncer = syncer
    folder = Path.resolve(".flipd-batch", in: parent)
    ownFile = Self.newFile(in: folder)
    if tidies { try? Self.mergeClosedFiles(in: folder) }
    known = reads ? Self.readRecords(in: folder) : Contents()
  }

  private static func readRecords(in folder: String) -> Contents {
    var known = Contents()
    // A file that has vanished was merged into a new one by another run, so the folder is listed again.
    for _ in 0..<mostReadings {
      var hasMissedOne = false
      for path in files(in: folder) {
        if let text = try? Descriptor.reading(path).readAll() {
          known.add(text)
        } else {
          hasMissedOne = true
        }
      }
      if !hasMissedOne { break }
    }
    return known
  }

  /// Nil unless the job's outputs are whole and up to date.
  func finished(_ fingerprint: JobFingerprint, in folders: [String]) -> Finished? {
    guard !known.records.isEmpty, let seal = fingerprint.seal(), let record = known.records[seal] else { return nil }
    if known.isSettled(record) { return record.finished }
    guard record.boot == Host.boot else { return nil }
    // The run that wrote the record was killed before it synced the files, so this run syncs them.
    syncer?.add(seal, of: self, folders: folders)
    return record.finished
  }

  /// Records a finished job, unless one of its files is missing. Those are in `folders`.
  func add(_ fingerprint: JobFingerprint, in folders: [String], status: JobStatus) throws {
    guard let seal = fingerprint.seal() else { return }
    // A template's own warnings are found again whenever it is read.
    let warnings = status.diagnostics.filter { $0.code != .idleValue }.map { $0.moved(to: $0.pointer) }
    var finished = Finished(warnings: warnings, fps: status.fps, outputs: status.outputs)
    for index in status.outputs.indices { finished.outputs?[index].output = nil }
    let record = Record(
      output: fingerprint.output, seal: seal, time: Host.wallTime, finished: finished, boot: Host.boot)
    try append(Self.line(record))
    syncer?.add(seal, of: self, folders: folders)
  }

  /// Notes that the files of these records are on their disks.
  func markSettled(_ seals: [Digest]) throws { try append(Self.lines(syncing: seals)) }

  private func append(_ lines: [UInt8]) throws {
    try hasWritten.withLock { hasWritten in
      if !hasWritten { _ = try Folder.make(folder) }
      // Not kept open: a batch of job files can have thousands of ledgers, and closing is what NFS shows to other
      // nodes.
      let file = try Descriptor.appending(to: ownFile)
      try file.write(lines)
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
        "warnings": finished.warnings.isEmpty ? nil : .array(finished.warnings.map { .string($0.description) }),
        "fps": finished.fps.map(JSON.number), "outputs": finished.outputs.map(JSON.init(encoding:)),
        "boot": record.boot.map(JSON.string),
      ]))
  }

  private static func lines(syncing seals: [Digest]) -> [UInt8] {
    stride(from: 0, to: seals.count, by: mostSealsInLine).flatMap { start in
      line(.object(["settled": .array(seals[start...].prefix(mostSealsInLine).map { .string($0.hex) })]))
    }
  }

  private static func record(in json: JSON) -> Record? {
    guard let output = json["output"]?.text, let seal = json["seal"]?.text.flatMap(Digest.init(hex:)),
      let time = json["time"]?.double
    else { return nil }
    let warnings = json["warnings"]?.items?.compactMap(\.text) ?? []
    let finished = Finished(
      warnings: warnings.map(Diagnostic.init(relayedWarning:)), fps: json["fps"]?.double,
      outputs: json["outputs"].flatMap { try? [OutputStatus](json: $0.bytes) })
    return Record(output: output, seal: seal, time: time, finished: finished, boot: json["boot"]?.text)
  }

  /// Keeps the folder from growing with every run: only the newest record of each output stays.
  private static func mergeClosedFiles(in folder: String) throws {
    let paths = files(in: folder)
    guard paths.count > mostFiles else { return }
    var contents = Contents()
    var merged: [String] = []
    for path in paths {
      let file = try Descriptor.reading(path)
      let tail = max(try file.status().size - closingLine.count, 0)
      guard try file.read(upTo: closingLine.count, at: tail) == closingLine else { continue }
      merged.append(path)
      contents.add(try file.readAll())
    }
    guard merged.count > 1 else { return }
    var newest: [Digest: Record] = [:]
    for var record in contents.records.values {
      if contents.isSettled(record) { record.boot = nil }
      let key = Digest(of: record.output)
      if record.time >= newest[key]?.time ?? 0 { newest[key] = record }
    }
    // These settle the records of killed runs, whose files are never closed and so stay.
    let ofOthers = contents.settled.filter { contents.records[$0] == nil }
    let file = try AtomicFile(path: newFile(in: folder))
    try file.descriptor.write(newest.values.flatMap { line($0) } + lines(syncing: Array(ofOthers)) + closingLine)
    try file.descriptor.sync()
    try file.publish()
    for path in merged { try Folder(path: folder).remove(Path.split(path).name) }
  }
}
