import FlipScene
import Posix

/// Has one ffmpeg encode several small videos of a batch, since loading its libraries takes as long as encoding one.
///
/// Such a video is first drawn whole into a memory file. Its output's thread then waits here, and the thread of a
/// group's first video runs ffmpeg for all of them, while one more thread watches that process. `VideoQueue` decides
/// when a group is complete.
///
/// Each video has its own encoder in that process, so its bytes are the same as if it were made alone. If the group
/// fails, no error is reported: each video is made again by itself, and so gets its own error.
package final class VideoGroups: Sendable {
  private struct Member {
    let work: OutputWork
    let frames: Descriptor
    let file: Descriptor
    let isEncoded = Promise<Bool>()
  }

  private struct State {
    var queue: VideoQueue
    /// Those of each group whose ffmpeg has not started.
    var members: [Int: [Member]] = [:]
    var isStopped = false
  }

  /// A video waits no longer than this for a slow row to fill its group.
  private static let patienceSeconds = 2.0
  private static let lookSeconds = 0.1

  private let workers: Int
  private let limits: Limits
  private let state: Monitor<State>

  init(workers: Int, limits: Limits) {
    self.workers = workers
    self.limits = limits
    state = Monitor(State(queue: VideoQueue(workers: workers)))
  }

  /// The most threads that are worth having in `takingTurn` at once.
  package var mostRows: Int { state.withLock { $0.queue.mostRows(descriptorLimit: Host.descriptorLimit) } }

  /// Runs one row of a batch, once few enough others are being drawn. `body` gets the `batchRow` for its order.
  package func takingTurn<Result>(_ body: (_ row: Int) throws -> Result) rethrows -> Result {
    let row = state.withLock { $0.queue.enterRow() }
    defer { state.withLock { $0.queue.leave(row: row) } }
    state.wait { $0.queue.mayStart(row: row) ? () : nil }
    return try body(row)
  }

  /// Whether an output is a video that can wait for others. One with sound has a mixer, which cannot.
  static func accepts(_ plan: RenderPlan) -> Bool {
    plan.layout == .video && plan.sound == nil && plan.maxBytes == nil && VideoQueue.accepts(size(of: plan))
  }

  /// Blocks until the raw `frames` are encoded into `file`. False when they are not, and the file may then hold
  /// anything. `count` is how many of the row's outputs come here.
  func encode(_ work: OutputWork, frames: Descriptor, into file: Descriptor, ofRow row: Int, among count: Int) -> Bool {
    let member = Member(work: work, frames: frames, file: file)
    let size = Self.size(of: work.plan)
    let (group, isFirst) = state.withLock { state in
      let group = state.queue.add(size, ofRow: row, among: count)
      state.members[group, default: []].append(member)
      return (group, state.members[group]?.count == 1)
    }
    defer { state.withLock { $0.queue.remove(size) } }
    if isFirst { lead(group) }
    return member.isEncoded.wait()
  }

  /// Ends every group, even a later one, with nothing encoded.
  func stop() { state.withLock { $0.isStopped = true } }

  private static func size(of plan: RenderPlan) -> VideoQueue.Size {
    VideoQueue.Size(pixels: plan.width * plan.height, bytes: plan.slotBytes * plan.frames.count)
  }

  private func lead(_ group: Int) {
    _ = state.wait(seconds: Self.patienceSeconds) { $0.isStopped || $0.queue.isDue(group: group) ? () : nil }
    let members = state.wait { state -> [Member]? in
      guard state.queue.start(group: group) else { return nil }
      return state.members.removeValue(forKey: group) ?? []
    }
    defer { state.withLock { $0.queue.endGroup() } }
    let isEncoded = (try? runFFmpeg(for: members)) ?? false
    for member in members { member.isEncoded.fulfil(isEncoded) }
  }

  private func runFFmpeg(for members: [Member]) throws -> Bool {
    guard !state.value.isStopped else { return false }
    let complaints = try Descriptor.memoryFile()
    var descriptors: [Descriptor] = [try .null(), try .null(), complaints]
    var videos: [VideoEncoder.Video] = []
    for member in members {
      var video = VideoEncoder.Video(member.work, workers: workers)
      video.source = .file(descriptors.count)
      video.destination = .file(descriptors.count + 1)
      videos.append(video)
      descriptors += [member.frames, member.file]
    }
    let ffmpeg = try ChildProcess(VideoEncoder.program(), VideoEncoder.arguments(for: videos), descriptors: descriptors)
    let exit = Promise<ChildProcess.Exit>()
    Thread { [self] in watch(ffmpeg, until: exit) }
    exit.fulfil(ffmpeg.wait())
    // ffmpeg can report a failed write and still exit with 0.
    return try exit.wait() == .status(0) && complaints.status().size == 0
  }

  private func watch(_ ffmpeg: ChildProcess, until exit: Promise<ChildProcess.Exit>) {
    var watchdog = Watchdog(at: Host.now)
    while exit.wait(seconds: Self.lookSeconds) == nil {
      let verdict = watchdog.judge(Watchdog.Usage(of: ffmpeg), doing: .encoding, under: limits, at: Host.now)
      if verdict != nil || state.value.isStopped { ffmpeg.kill() }
    }
  }
}
