import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// The folder for the files of jobs that have no path of their own. Each job has a folder in it.
struct Spool: Sendable {
  let path: String

  private static let mostNamed = 10
  private static let jobIDLength = 16

  init(state: String) throws {
    path = state + "/spool"
    _ = try open()
  }

  /// It is looked up each time, since an operator who needs room may remove it.
  func open() throws -> Folder { try Folder.make(path, mode: StateFolder.mode) }

  /// The first output's files are `0.gif` or `%d.png`. The next one's are `1-0.gif` or `1-%d.png`.
  func pattern(of record: JobRecord, output index: Int) throws -> PathPattern {
    let ending = FileFormat(named: record.status.outputs[index].format)?.fileExtension ?? "bin"
    let start = PathPattern.escape("\(path)/\(record.id)/") + (index == 0 ? "" : "\(index)-")
    let number = record.terms.outputs[index].hasSeparateFiles ? "%d" : "0"
    return try PathPattern("\(start)\(number).\(ending)")
  }

  /// A file with no name, on the spool's disk.
  func scratchFile() throws -> Descriptor {
    do {
      return try AtomicFile("scratch", in: open(), tag: Host.randomID()).descriptor
    } catch {
      throw Problem(error, writing: path)
    }
  }

  /// Says which folders belong to no job that the journal knows. They stay, since they may be all that is left of one.
  func reportOrphans(of journal: Journal) throws {
    let unknown = try open().names().filter { try Self.isJobID($0) && journal.record($0) == nil }
    let orphans = unknown.filter { bytes(of: $0) > 0 }.sorted()
    guard !orphans.isEmpty else { return }
    let names = orphans.prefix(Self.mostNamed).joined(separator: ", ") + (orphans.count > Self.mostNamed ? ", …" : "")
    let what = "the spool \(path) has files of \(orphans.count) job(s) that the journal does not know (\(names))"
    Log.warning("\(what); they are kept until you remove them")
  }

  private static func isJobID(_ name: String) -> Bool { name.count == jobIDLength && name.allSatisfy(\.isHexDigit) }

  /// The size of a job's files together.
  func bytes(of id: String) -> Int {
    guard let own = try? Folder(path: "\(path)/\(id)"), let names = try? own.names() else { return 0 }
    return names.reduce(0) { $0 + (own.status(of: $1)?.size ?? 0) }
  }

  func remove(_ id: String) {
    // A damaged row could name any folder.
    if Self.isJobID(id) { try? open().removeFolder(id) }
  }
}
