import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// One attempt at an output's only file. Nothing reaches its destination before `publish`, unless it is written
/// straight into a pipe or into the caller's file.
struct DraftFile: Sendable {
  /// The output as this draft has it, which may be reduced to meet `maxBytes`.
  let plan: RenderPlan
  let file: Descriptor
  let canSeek: Bool
  /// Puts the file in its place.
  let publish: @Sendable () throws -> Void
  /// Set when the file is in the output's folder.
  private var placed: AtomicFile?

  init(of plan: RenderPlan, for destination: RenderOrder.Destination, in folder: OutputFolder?, tag: String) throws {
    self.plan = plan
    // A WebP's length stands at its start, and a file with a budget may have to be made again.
    let needsSeeking = plan.layout == .single || plan.format.codec == .webp || plan.maxBytes != nil
    switch destination {
    case .file(let file) where plan.maxBytes == nil:
      self.file = file
      canSeek = true
      publish = {}
    case .file(let pipe),
      .pipe(let pipe) where needsSeeking:
      let file = try Descriptor.memoryFile()
      self.file = file
      canSeek = true
      publish = {
        try file.copy(0..<file.status().size, to: pipe)
        try pipe.flush()
      }
    case .pipe(let pipe):
      file = pipe
      canSeek = false
      publish = pipe.flush
    case .ownPath, .spool:
      guard let folder else { throw Problem(.invalidJob, "the job has no output path", pointer: "/output") }
      let whole = try AtomicFile(folder.fileName, in: folder.opened, tag: tag)
      placed = whole
      file = whole.descriptor
      canSeek = true
      publish = {
        try whole.publishAfterOtherWriters()
        try folder.checkInPlace()
      }
    }
  }

  /// Leaves nothing of a draft that is not published. Dropping it is not enough: other threads may hold it a moment
  /// longer, and would remove its temporary name after the job's end, or from under the next draft.
  func discard() { placed?.discard() }

  /// What takes the workers' frames and makes this file of them.
  func sink(for work: OutputWork, workers: Int) throws -> any Sink {
    switch work.plan.layout {
    case .animation: PieceSink(work, output: file, workers: workers)
    case .stream where canSeek: DirectSink(target: .slots(count: work.plan.frames.count), file: file)
    case .stream, .sheet, .video: try OrderedSink(work, into: self, workers: workers)
    case .single, .separate: DirectSink(target: .whole, file: file)
    }
  }
}
