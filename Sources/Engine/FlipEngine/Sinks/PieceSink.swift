import FlipScene
import FlipWire
import Posix

/// Joins the pieces of a GIF, a WebP or an animated PNG into one file.
///
/// Workers encode the pieces side by side, and finish them in any order. The engine's thread hands them in, and the
/// sink's own thread appends them in order. The window lets only a few wait at a time, so memory does not grow with the
/// animation's length.
final class PieceSink: Sink {
  private struct State {
    /// By their first frame.
    var pieces: [Int: (file: Descriptor, frames: Range<Int>)] = [:]
    var thread: Thread?
    var isClosed = false
  }

  /// A piece in which much moves takes many times as long as a still one, and the other workers go on meanwhile.
  private static let piecesForEachWorker = 4

  let target = FrameTarget.pieces
  let file: Descriptor? = nil
  private let framesAhead: Int
  private let work: OutputWork
  private let output: Descriptor
  private let state = Monitor(State())

  init(_ work: OutputWork, output: Descriptor, workers: Int) {
    self.work = work
    self.output = output
    framesAhead = (work.plan.pieceLength ?? 1) * workers * Self.piecesForEachWorker
  }

  var window: Int? { framesAhead }

  func begin(_ report: @escaping @Sendable (SinkEvent) -> Void) {
    let thread = Thread { [self] in report(SinkEvent(after: { try join(report) }, writing: work.setup.outputName)) }
    state.withLock { $0.thread = thread }
  }

  func take(_ piece: Descriptor, of frames: Range<Int>) {
    state.withLock { $0.pieces[frames.lowerBound] = (piece, frames) }
  }

  func close() {
    let thread = state.withLock { state in
      state.isClosed = true
      return state.thread
    }
    thread?.join()
  }

  private func join(_ report: (SinkEvent) -> Void) throws {
    // The pieces of a GIF or an animated PNG simply follow one another.
    var webP = work.plan.format.codec == .webp ? WebPJoiner(writingTo: output) : nil
    var next = 0
    while next < work.plan.frames.count {
      state.wait { $0.isClosed || $0.pieces[next] != nil ? () : nil }
      guard let piece = state.withLock({ $0.isClosed ? nil : $0.pieces.removeValue(forKey: next) }) else { return }
      let size = try piece.file.status().size
      if webP == nil {
        try piece.file.copy(0..<size, to: output)
      } else {
        try webP?.append(piece.file.read(upTo: size, at: 0))
      }
      next = piece.frames.upperBound
      report(.grew(bytes: size))
      report(.hasRoom(framesBefore: next + framesAhead))
    }
    try webP?.finish()
  }
}
