import FlipClient
import FlipEngine
import FlipProtocol
import FlipScene

/// A job that `submit` or a batch has handed to a daemon, and whose files may have to be fetched from its spool.
package struct RemoteJob {
  package let receipt: JobCourier.Receipt
  private let courier: JobCourier
  private let local: LocalOutputs
  private let writesToStandardOutput: Bool

  /// Checks the job's outputs from this side, and sends it.
  package init(sending read: ReadJob, through courier: JobCourier) throws {
    self.courier = courier
    writesToStandardOutput = read.request.overrides.writesToStandardOutput
    local = LocalOutputs(of: read)
    try local.check()
    do {
      receipt = try courier.send(read.job, plans: read.plans, base: read.base, spooling: writesToStandardOutput)
    } catch let problem as Problem {
      throw problem.withoutOrigins
    }
  }

  package var id: String { receipt.status.id }

  /// Takes the status with which the job ended. If it was spooled, this fetches its files, has the daemon forget it,
  /// and gives a status that tells of the files here. When a fetch fails, the job stays in the daemon.
  package func collect(_ ended: JobStatus) throws -> JobStatus {
    var status = ended
    status.error = ended.error?.withoutOrigins
    guard receipt.isSpooled else { return status }
    var staysInSpool = false
    if ended.state == .done, writesToStandardOutput {
      try courier.fetch(output: 0, of: ended, to: nil)
    } else if ended.state == .done {
      try courier.fetch(ended, to: local.patterns)
      // An output that has no path stays in the spool, and so its job does.
      staysInSpool = local.patterns.contains(nil)
    }
    if !staysInSpool { try? courier.client.delete(id) }
    local.adopt(&status)
    return status
  }
}

extension Problem {
  /// A daemon's lines are those of the text that it was sent, which the user has never seen.
  fileprivate var withoutOrigins: Problem { changingEach { $0 = $0.moved(to: $0.pointer) } }
}
