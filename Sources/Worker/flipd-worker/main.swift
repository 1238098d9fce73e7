import FlipMedia
import FlipProtocol
import FlipWire
import Posix

let channel = Channel<Reply, Request>(Descriptor(owning: WorkerRole.socketNumber))
guard let role = WorkerRole(rawValue: CommandLine.arguments.dropFirst().joined(separator: " ")) else {
  try? Descriptor.standardError.write("flipd-worker is started by flipd; run flipd --help\n")
  Host.exit(2)
}
Signals.ignoreWriteSignals()
Host.keepHeapWarm()
UserLocale.removeFromEnvironment()

// An OpenGL context must stay on one thread, and deep layer trees need a larger stack than the main thread's.
Thread { [channel, role] in
  do {
    switch role {
    case .draw, .drawWarm: try Worker(channel).serve(warmingUp: role == .drawWarm)
    case .encode: try makeSheet(channel)
    case .mix: try mixSound(channel)
    }
    Host.exit(0)
  } catch {
    try? channel.send(.failed(error as? Problem ?? Problem(.unavailable, "\(error)")))
    Host.exit(1)
  }
}.join()
