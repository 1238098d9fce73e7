import FlipClient
import FlipEngine
import FlipProtocol
import FlipRemote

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
    let asked = try arguments.readJob(limits: .widest)
    if asked.writesToStandardOutput, arguments.has(.detach) {
      throw Problem(.badUsage, "-o - needs to wait for the frames, so it cannot --detach")
    }
    let read = try JobLengthProbe(limits: .widest).completing(asked)
    let client = arguments.client
    let courier = JobCourier(client)
    let remote = try read.tracing { try RemoteJob(sending: read, through: courier) }
    let receipt = remote.receipt
    let id = remote.id
    if arguments.has(.detach) {
      let status = read.map.trace(receipt.status)
      Terminal.warn(status.diagnostics)
      if receipt.isSpooled {
        let command = Terminal.fetchCommand(receipt.status)
        Terminal.say("the daemon may not write the job's output, so it is spooled; fetch it with \(command)")
      }
      return Terminal.print(arguments.has(.json) ? status.jsonText() : id)
    }
    StopSignal.handle { signal in
      // Ctrl-C means that the job is not wanted. Any other signal only ends the waiting.
      if signal == SIGINT { _ = try? client.cancel(id) } else { Terminal.say("the job \(id) goes on in the daemon") }
    }
    let ended = try courier.watch(id, isKnown: true)
    StopSignal.blockIfHandling()
    let status = read.map.trace(try remote.collect(ended))
    return Terminal.conclude(status, asJSON: arguments.has(.json), isQuiet: read.writesToStandardOutput)
  }
}

extension JobCourier {
  /// Waits for a job behind a progress bar.
  func watch(_ id: String, isKnown: Bool) throws -> JobStatus {
    let bar = ProgressBar()
    defer { bar.finish() }
    return try wait(for: id, isKnown: isKnown) { bar.show($0.framesDone, of: $0.frameCount) }
  }
}
