import FlipMedia
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// What a worker outside the pool does for a video with sound: it writes the samples to standard output.
func mixSound(_ channel: Channel<Reply, Request>) throws {
  guard let parcel = try channel.receive(waiting: true), case .encode(let setup) = parcel.message else { return }
  let (job, plan) = try setup.read(parcel.body)
  guard let soundtrack = plan.sound else { throw Problem(.internalError, "a worker was asked to mix no sound") }
  var sources: [Asset: Mixer.Source] = [:]
  for input in setup.inputs(of: job) {
    sources[input.asset] = input.info.media.map { Mixer.Source($0, open: input.file, explain: input.explain) }
  }
  try Mixer(soundtrack, sources: sources).mix { try Descriptor.standardOutput.write($0) }
}
