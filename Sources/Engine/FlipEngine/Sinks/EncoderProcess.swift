import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// ffmpeg making a video, or a `flipd-worker` outside the pool making a sheet, of the frames that it is fed.
/// Other threads call only `kill` and `usage`.
final class EncoderProcess: @unchecked Sendable {
  private let process: ChildProcess
  /// Set for a video with sound.
  private let mixer: MixerProcess?
  private(set) var input: Descriptor?
  /// ffmpeg's standard error, or the worker's socket.
  private let complaints: Descriptor
  private let isVideo: Bool
  private let outputName: String
  private let user: UInt32

  /// Six steps of niceness give a process a quarter of the time.
  private static let priorityStep = 6
  /// How much of ffmpeg's standard error goes into a message.
  private static let mostComplaintBytes = 2000
  private static let mostComplaintLines = 3
  private static let countsByUser = Monitor<[UInt32: Int]>([:])

  init(_ work: OutputWork, into draft: DraftFile, workers: Int) throws {
    let (reading, writing) = try Descriptor.pipe()
    input = writing
    user = work.user
    isVideo = work.plan.layout == .video
    outputName = work.setup.outputName
    if isVideo {
      complaints = try .memoryFile()
      var video = VideoEncoder.Video(work, workers: workers)
      if !draft.canSeek { video.destination = .pipe(1) }
      let arguments = VideoEncoder.arguments(for: [video])
      let samples = work.plan.sound == nil ? nil : try Descriptor.pipe()
      let descriptors = [reading, draft.file, complaints] + (samples.map { [$0.reading] } ?? [])
      let ffmpeg = try ChildProcess(VideoEncoder.program(), arguments, descriptors: descriptors)
      do {
        mixer = try samples.map { try MixerProcess(work, writingTo: $0.writing) }
      } catch {
        ffmpeg.kill()
        ffmpeg.wait()
        throw error
      }
      process = ffmpeg
    } else {
      mixer = nil
      let (own, theirs) = try UnixSocket.packetPair()
      try Channel<Request, Reply>(own).send(.encode(work.setup), body: work.text)
      process = try ChildProcess(
        WorkerProcess.program(), WorkerRole.encode.arguments,
        descriptors: [reading, draft.file, .standardError, theirs])
      complaints = own
    }
    let count = Self.countsByUser.withLock { counts in
      counts[work.user, default: 0] += 1
      return counts[work.user, default: 0]
    }
    // The scheduler can slow an encoder only by feeding it less, so a daemon lowers its priority below the workers'.
    // Each further encoder of one user is lowered more, so that many together weigh little more than one.
    guard work.isInDaemon else { return }
    process.lowerPriority(by: count * Self.priorityStep)
    mixer?.process.lowerPriority(by: count * Self.priorityStep)
  }

  deinit { Self.countsByUser.withLock { $0[user, default: 0] -= 1 } }

  /// What it uses, together with its mixer.
  var usage: Watchdog.Usage {
    let own = Watchdog.Usage(of: process)
    guard let mixing = mixer.map({ Watchdog.Usage(of: $0.process, withDecoders: true) }) else { return own }
    return Watchdog.Usage(memory: own.memory + mixing.memory, ticks: own.ticks + mixing.ticks)
  }

  /// Says what has taken too much memory. Each sound that is playing has a decoder, and many of them outweigh an
  /// encoder.
  func problem(ofUsing bytes: Int, under limits: Limits) -> Problem {
    guard Watchdog.Usage(of: process).memory < bytes / 2, mixer != nil else {
      let need = "the encoder needs \(bytes) bytes of memory or more"
      return Problem(.limitExceeded, limits.complaint(need, past: .workerMemory))
    }
    let need = "too many sounds play at once: with a decoder for each, they need \(bytes) bytes of memory or more"
    return Problem(.limitExceeded, limits.complaint(need, past: .workerMemory) + ", or let fewer sounds overlap")
  }

  func kill() {
    process.kill()
    mixer?.process.kill()
  }

  /// Ends the input, waits, and throws what went wrong.
  func finish(killing: Bool) throws {
    if killing { kill() }
    input = nil
    let exit = process.wait()
    // ffmpeg takes a mixer's failure for the sound's end, and a mixer fails when ffmpeg does.
    if exit != .status(0) { mixer?.process.kill() }
    let mixerFailure = mixer?.failure(on: outputName)
    if killing { return }
    try check(exit)
    if let mixerFailure { throw mixerFailure }
  }

  private func check(_ exit: ChildProcess.Exit) throws {
    let errorOutput = isVideo ? try complaints.read(upTo: Self.mostComplaintBytes, at: 0) : []
    let said = String(decoding: errorOutput, as: UTF8.self)
    // ffmpeg can report a failed write and still exit with 0. Its words are then the only sign.
    let reportsError = said.split(separator: " ").contains("Error")
    if exit == .status(0), !reportsError { return }
    if exit.isKillOfFFmpeg {
      throw Problem(.encoderKilled, "the encoder of \(outputName) ended with \(exit)", pointer: "/output")
    }
    if !isVideo, case .failed(let problem) = try? Channel<Request, Reply>(complaints).receive(waiting: false)?.message {
      throw problem
    }
    var detail = "\(isVideo ? "ffmpeg" : "the encoder") failed on \(outputName) with \(exit)"
    let lines = said.split(separator: "\n").prefix(Self.mostComplaintLines)
    if !lines.isEmpty { detail += ": " + lines.joined(separator: "; ") }
    throw Problem(.encoderFailed, detail, pointer: "/output")
  }
}
