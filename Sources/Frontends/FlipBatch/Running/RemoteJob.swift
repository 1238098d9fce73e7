import FlipClient
import FlipEngine
import FlipProtocol
import FlipScene

/// A job that `submit` or a batch has handed to a daemon, and whose files may have to be fetched from its spool.
package struct RemoteJob {
  package let receipt: Delivery.Receipt
  private let delivery: Delivery
  private let local: LocalOutputs
  private let writesToStandardOutput: Bool

  /// Checks the job's outputs from this side, and sends it. `otherInputs` are files that no output may replace.
  package init(
    sending job: Job, plans: [RenderPlan], base: String, otherInputs: [String], through delivery: Delivery,
    writesToStandardOutput: Bool = false
  ) throws {
    self.delivery = delivery
    self.writesToStandardOutput = writesToStandardOutput
    local = LocalOutputs(plans, of: job, base: base, otherInputs: otherInputs)
    try local.check()
    receipt = try delivery.send(job, plans: plans, base: base, spooling: writesToStandardOutput)
  }

  package var id: String { receipt.status.id }

  /// Takes the status with which the job ended. If it was spooled, this fetches its files, has the daemon forget it,
  /// and gives a status that tells of the files here. When a fetch fails, the job stays in the daemon.
  package func collect(_ ended: JobStatus) throws -> JobStatus {
    guard receipt.isSpooled else { return ended }
    var staysInSpool = false
    if ended.state == .done, writesToStandardOutput {
      try delivery.fetch(output: 0, of: ended, to: nil)
    } else if ended.state == .done {
      try delivery.fetch(ended, to: local.patterns)
      // An output that has no path stays in the spool, and so its job does.
      staysInSpool = local.patterns.contains(nil)
    }
    if !staysInSpool { try? delivery.client.delete(id) }
    var status = ended
    local.adopt(&status)
    return status
  }
}
