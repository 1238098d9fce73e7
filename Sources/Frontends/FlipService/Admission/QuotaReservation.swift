import FlipHTTP
import FlipProtocol

/// A part of a user's quotas for something that is no stored job: an upload on its way in, or a single frame on its way
/// out. It is given back when it is dropped.
final class QuotaReservation: StorageQuota {
  private let queue: QueueDriver
  private let owner: UInt32
  private var bytes = 0

  init(in queue: QueueDriver, for owner: UInt32) {
    self.queue = queue
    self.owner = owner
  }

  deinit {
    guard bytes != 0 else { return }
    queue.withQuotas { _ = $0.count(owner, bytes: -bytes) }
  }

  /// Counts `total` bytes in place of those counted so far. Throws when the owner has no room for them.
  func store(_ total: Int) throws {
    try queue.withQuotas { quotas in
      try quotas.checkRoom(owner, storing: total, inPlaceOf: bytes)
      quotas.count(owner, bytes: total - bytes)
    }
    bytes = total
  }

  /// Counts as one of the owner's jobs while `body` runs. Throws when the owner may have no more.
  func asJob<Result>(_ body: () throws -> Result) throws -> Result {
    try queue.withQuotas { quotas in
      try quotas.check(owner, storing: 0)
      quotas.count(owner, jobs: 1)
    }
    defer { queue.withQuotas { $0.count(owner, jobs: -1) } }
    return try body()
  }
}
