import FlipProtocol
import FlipWire
import Posix

/// A `flipd-worker` outside the pool that mixes a video's sound, and feeds it to the encoder.
struct MixerProcess {
  let process: ChildProcess
  private let channel: Channel<Request, Reply>

  init(_ work: OutputWork, writingTo samples: Descriptor) throws {
    let (own, theirs) = try UnixSocket.packetPair()
    channel = Channel(own)
    try channel.send(.encode(work.setup), body: work.text)
    process = try ChildProcess(
      WorkerProcess.program(), WorkerRole.mix.arguments, descriptors: [.null(), samples, .standardError, theirs])
  }

  /// Waits for its end, and returns what went wrong. Its decoders have ended by then, unless it was killed.
  func failure(on outputName: String) -> Problem? {
    let exit = process.wait()
    if exit == .status(0) { return nil }
    if case .failed(let problem) = try? channel.receive(waiting: false)?.message {
      // When one of its decoders was killed, the file starts over as it does for an encoder.
      return problem.code == .workerCrashed ? Problem(.encoderKilled, problem.detail, pointer: "/output") : problem
    }
    return Problem(.encoderKilled, "the mixer of the sound of \(outputName) ended with \(exit)", pointer: "/output")
  }
}
