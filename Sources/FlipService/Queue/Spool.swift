import FlipProtocol
import FlipScene
import Posix

/// The folder for the files of jobs that have no path of their own. Each job has a folder in it.
struct Spool: Sendable {
  let path: String
  let folder: Folder

  init(state: String) throws {
    path = state + "/spool"
    folder = try Folder.make(path, mode: 0o700)
  }

  func pattern(of record: JobRecord) throws -> PathPattern {
    let ending = Output.Format(rawValue: record.status.format)?.fileExtension ?? "bin"
    return try PathPattern(
      PathPattern.escape("\(path)/\(record.id)/") + (record.terms.hasSeparateFiles ? "%d." : "0.") + ending)
  }

  /// Only names that flipd could have made, since the state folder may be one that is used for more.
  func jobIDs() throws -> [String] { try folder.names().filter { $0.count == 16 && $0.allSatisfy(\.isHexDigit) } }

  func bytes(of id: String) -> Int {
    guard let own = try? Folder(path: "\(path)/\(id)"), let names = try? own.names() else { return 0 }
    return names.reduce(0) { $0 + (own.status(of: $1)?.size ?? 0) }
  }

  func remove(_ id: String) { folder.removeFolder(id) }
}
