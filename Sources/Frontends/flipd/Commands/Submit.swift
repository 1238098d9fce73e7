import FlipBatch
import FlipClient
import FlipEngine
import FlipProtocol

import var Glibc.SIGINT

extension Option {
  fileprivate static let detach = Option("detach", help: "Prints the job's id once it is stored, and does not wait.")
  fileprivate static let templateLimit = Option(
    "limit", "NAME=VALUE", choices: limit.choices,
    help: "Changes a limit on what a template may expand to, such as layers=50000. The daemon's limits hold too.")
}

extension Command {
  static let submit = Command(
    name: "submit", operands: "JOB", operandCount: 1...1,
    summary: "Sends a job file, or - for standard input, to the daemon and waits for it.",
    options: Option.overrides + Option.filling + [.socket, .detach, .templateLimit],
    example: "flipd submit job.json -o 'out/%04d.ppm'"
  ) { arguments in
    let file = try JobFile(arguments.operands[0], Overrides(arguments), limits: .widest)
    if file.writesToStandardOutput, arguments.has(.detach) {
      throw UsageError("-o - needs to wait for the frames, so it cannot --detach")
    }
    let (job, asked) = try file.read()
    let plans = try file.explaining { try ClipRuler(limits: .widest).completing(asked, of: job, base: file.base) }
    let client = arguments.client
    let delivery = Delivery(client)
    let remote = try file.explaining {
      try RemoteJob(
        sending: job, plans: plans, base: file.base, otherInputs: file.ownPath, through: delivery,
        writesToStandardOutput: file.writesToStandardOutput)
    }
    let receipt = remote.receipt
    let id = remote.id
    if arguments.has(.detach) {
      var status = receipt.status
      status.warnings = file.explain(warnings: status.warnings)
      for warning in status.warnings { Terminal.say("warning: \(warning)") }
      if receipt.isSpooled {
        let command = Terminal.fetchCommand(receipt.status)
        Terminal.say("the daemon may not write the job's output, so it is spooled; fetch it with \(command)")
      }
      return Terminal.print(arguments.has(.json) ? status.jsonText() : id)
    }
    Interruption.handle { signal in
      // Ctrl-C means that the job is not wanted. Any other signal only ends the waiting.
      if signal == SIGINT { _ = try? client.cancel(id) } else { Terminal.say("the job \(id) goes on in the daemon") }
    }
    let ended = try delivery.watch(id, isKnown: true)
    Interruption.yield()
    var status = try remote.collect(ended)
    status.warnings = file.explain(warnings: status.warnings)
    return Terminal.conclude(status, of: file, asJSON: arguments.has(.json), isQuiet: file.writesToStandardOutput)
  }
}

extension Delivery {
  /// Waits for a job behind a progress bar.
  func watch(_ id: String, isKnown: Bool) throws -> JobStatus {
    let bar = ProgressBar()
    defer { bar.finish() }
    return try wait(for: id, isKnown: isKnown) { bar.show($0.framesDone, of: $0.frameCount) }
  }
}
