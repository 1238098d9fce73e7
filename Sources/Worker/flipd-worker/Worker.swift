import FlipMedia
import FlipProtocol
import FlipRenderer
import FlipScene
import FlipWire
import Posix

/// Answers flipd's requests, one at a time.
///
/// A worker is a process of its own, so that a file or a shader that crashes or hangs takes nothing else down. All of
/// its work is done on one *drawing thread*, which `main.swift` starts and which owns the OpenGL context, so nothing
/// here needs a lock. Between frames it polls the channel, and handles what has come. Its caches outlive jobs; once
/// they are full or cannot be trusted, it asks flipd to replace it.
final class Worker {
  private let channel: Channel<Reply, Request>
  private let renderer: Renderer
  private let fonts = FontStore()
  private let decoded: DecodedPictures?
  private var jobs: [Int: Result<LoadedJob, Problem>] = [:]
  private var surfaces = RecentSurfaces()
  private var pausedClips: PausedClips?
  /// Set once OpenGL has failed, after which a cached texture may hold wrong pixels.
  private var hasOpenGLFailed = false

  /// Frames that are quicker than this are reported together.
  private static let reportSeconds = 0.02
  /// The least time between two polls for a request to stop, so that quick frames do not each pay for one.
  private static let listenSeconds = 0.002
  /// After this long without work, the worker gives back the memory of its frames and decoders.
  private static let idleSeconds = 10.0
  /// The clips of jobs that are not being drawn may keep one part in this many of `workerMemory`.
  private static let waitingClipsDivisor = 4

  init(_ channel: Channel<Reply, Request>) throws {
    self.channel = channel
    let pictures = Descriptor(borrowing: WorkerRole.picturesNumber)
    decoded = (try? pictures.status().kind) == .file ? DecodedPictures(in: pictures) : nil
    try Vips.start()
    renderer = try Renderer(backend: Host.environment("FLIPD_GL"))
  }

  /// Returns when flipd has gone.
  func serve(warmingUp: Bool) throws {
    if warmingUp { try renderer.warmUp() }
    try channel.send(
      .ready(Capabilities(backend: renderer.backend, renderer: renderer.description)))
    while true {
      let holdsMemory = !surfaces.isEmpty || pausedClips != nil
      if holdsMemory, Descriptor.waitForInput([channel.socket], seconds: Self.idleSeconds) == [false] {
        surfaces = RecentSurfaces()
        pausedClips = nil
        renderer.releaseTargets()
        Host.trimHeap()
      }
      guard let parcel = try? channel.receive(waiting: true) else { return }
      try handle(parcel)
    }
  }

  private func handle(_ parcel: Channel<Reply, Request>.Parcel) throws {
    switch parcel.message {
    case .probe(let probe):
      let prober = Prober(renderer: renderer, fonts: fonts, decoded: decoded)
      try finish(with: .probed(prober.examine(probe)))
    case .load(let number, let setup):
      renderer.fit(memory: setup.limits.count(.workerMemory))
      let clips = pausedClips.take()?.player(for: setup) ?? ClipPlayer(limits: setup.limits)
      // A job that cannot be loaded fails with its first run, since a load has no reply.
      let job = Result {
        try LoadedJob(
          setup, text: parcel.body, file: parcel.file, fonts: fonts, clips: clips, painter: renderer, decoded: decoded)
      }
      jobs[number] = job.mapError(Problem.init)
    case .run(let number, let frames):
      do { try run(number, frames: frames) } catch { try finish(with: .failed(Problem(error))) }
    case .forget(let number):
      if case .success(let job) = jobs.removeValue(forKey: number) { pausedClips = PausedClips(of: job) }
    case .stop, .encode: break
    }
  }

  private func finish(with reply: Reply, file: Descriptor? = nil) throws {
    if fonts.isFull || hasOpenGLFailed { try channel.send(.worn) }
    try channel.send(reply, file: file)
  }

  private func run(_ number: Int, frames: Range<Int>) throws {
    guard let job = try jobs[number]?.get() else {
      throw Problem(.internalError, "a worker was asked for a job that it lacks")
    }
    // A download from the preview may need all of the worker's memory, and keeps the idle timeout from freeing these.
    if !job.setup.isExcerpt { pausedClips = nil }
    if job.setup.hasClips { closeClips(toMakeRoomFor: number, limits: job.setup.limits) }
    let surface = surfaces.take(for: job.plan, of: number)
    if case .pieces = job.setup.target {
      try encodePiece(frames, of: job, on: surface)
    } else {
      try write(frames, of: job, on: surface)
    }
  }

  /// Jobs that take turns on a worker keep their decoders, as far as memory allows.
  private func closeClips(toMakeRoomFor number: Int, limits: Limits) {
    var room = limits.count(.workerMemory) / Self.waitingClipsDivisor
    for case (let other, .success(let job)) in jobs.sorted(by: { $0.key < $1.key }) where other != number {
      let memory = job.clips.memory
      if memory > room { job.clips.close() } else { room -= memory }
    }
  }

  private func encodePiece(_ frames: Range<Int>, of job: LoadedJob, on surface: Surface) throws {
    var reported = Host.now
    let run = PieceRun(job: job, surface: surface) { [self] index in
      try draw(frame: index, of: job, on: surface)
    } sendHeartbeat: { [channel] in
      guard Host.now - reported >= Self.reportSeconds else { return }
      try channel.send(.progress(frames: 0, bytes: 0, isLast: false))
      reported = Host.now
    }
    try finish(with: .progress(frames: frames.count, bytes: 0, isLast: true), file: .memoryFile(run.encode(frames)))
  }

  private func write(_ frames: Range<Int>, of job: LoadedJob, on surface: Surface) throws {
    var writer = FrameWriter(job)
    // What has been written since the last report.
    var done = 0
    var bytes = 0
    var reported = Host.now
    var listened = reported
    for index in frames {
      let changed = try draw(frame: index, of: job, on: surface)
      bytes += try writer.write(surface.frame, index: index, isSameAsLast: changed == nil)
      done += 1
      if index == frames.last { break }
      let now = Host.now
      if now - listened >= Self.listenSeconds {
        if try isAskedToStop() { break }
        listened = now
      }
      if now - reported >= Self.reportSeconds {
        try channel.send(.progress(frames: done, bytes: bytes, isLast: false))
        done = 0
        bytes = 0
        reported = now
      }
    }
    try finish(with: .progress(frames: done, bytes: bytes, isLast: true))
  }

  private func draw(frame index: Int, of job: LoadedJob, on surface: Surface) throws -> Renderer.Change? {
    let list = try job.displayList(ofFrame: index)
    do {
      return try renderer.draw(list, on: surface)
    } catch let error as RenderError {
      if error.shader == nil { hasOpenGLFailed = true }
      throw job.explain(error, inFrame: index)
    }
  }

  private func isAskedToStop() throws -> Bool {
    while let parcel = try channel.receive(waiting: false) {
      if case .stop = parcel.message { return true }
      try handle(parcel)
    }
    return false
  }
}
