import FlipEngine
import Hashing
import Posix

/// Gets finished jobs' files onto their disks, and then notes that in their ledgers.
///
/// Syncing each file would take longer than drawing it, so whole file systems are synced, now and then and at the end.
/// A job whose files are synced is called settled. The batch's threads call `add`, and one thread of its own is in
/// `run`.
final class OutputSyncer: Sendable {
  private struct Waiting {
    let ledger: Ledger
    let seal: Digest
    let folders: [String]
  }

  private static let secondsBetween = 15.0

  private let waiting = Monitor<[Waiting]>([])
  private let isEnding = Monitor(false)

  /// Takes a job whose files in these folders are written.
  func add(_ seal: Digest, of ledger: Ledger, folders: [String]) {
    waiting.withLock { $0.append(Waiting(ledger: ledger, seal: seal, folders: folders)) }
  }

  /// Settles jobs until `end` is called, and once more after that.
  func run() {
    while isEnding.wait(seconds: Self.secondsBetween, until: { $0 ? () : nil }) == nil { settle() }
    settle()
  }

  func end() { isEnding.withLock { $0 = true } }

  /// A job whose file system does not sync stays unsettled, which at worst renders it again.
  private func settle() {
    // The jobs are taken before any sync, so that it covers them.
    let jobs = waiting.withLock { exchange(&$0, with: []) }
    var synced: [UInt64: Bool] = [:]
    func sync(_ path: String) -> Bool {
      guard let folder = try? Folder(path: path), let device = try? folder.node().device else { return false }
      if synced[device] == nil { synced[device] = (try? folder.syncFileSystem()) != nil }
      return synced[device] == true
    }
    let settled = jobs.filter { $0.folders.allSatisfy(sync) }
    for group in Dictionary(grouping: settled, by: { ObjectIdentifier($0.ledger) }).values {
      try? group[0].ledger.markSettled(group.map(\.seal))
    }
  }
}
