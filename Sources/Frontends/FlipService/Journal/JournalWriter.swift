import FlipProtocol
import FlipWire
import Posix

/// The one thread that writes to the journal. It commits all changes that have gathered in one transaction, so that
/// many share one sync.
struct JournalWriter: Sendable {
  struct Statement: Sendable {
    let sql: String
    var values: [Database.Value] = []
  }

  /// What a change must outlast.
  enum Durability: Sendable {
    case crash
    case powerCut
  }

  /// Called on the writer's thread, with nil once the change is made.
  typealias Completion = @Sendable (Problem?) -> Void

  private struct Change: Sendable {
    let statements: [Statement]
    let durability: Durability
    let completion: Completion
  }

  private let changes = Monitor<[Change]>([])

  init(database: Monitor<Database>) {
    Thread { [changes] in
      while true {
        let batch = changes.wait { $0.isEmpty ? nil : exchange(&$0, with: []) }
        database.withLock { Self.commit(batch, to: $0) }
      }
    }
  }

  /// Changes are made in the order in which they are submitted.
  func submit(_ statements: [Statement], outlasting durability: Durability, then completion: @escaping Completion) {
    changes.withLock { $0.append(Change(statements: statements, durability: durability, completion: completion)) }
  }

  private static func commit(_ batch: [Change], to database: Database) {
    var failure: Problem?
    do {
      try database.syncEachCommit(batch.contains { $0.durability == .powerCut })
      try database.run("BEGIN IMMEDIATE")
      for statement in batch.flatMap(\.statements) { try database.run(statement.sql, statement.values) }
      try database.run("COMMIT")
    } catch {
      try? database.run("ROLLBACK")
      // One large job on a full disk must not take the other changes with it.
      if batch.count > 1 {
        for change in batch { commit([change], to: database) }
        return
      }
      failure = Problem(error)
    }
    for change in batch { change.completion(failure) }
  }
}
