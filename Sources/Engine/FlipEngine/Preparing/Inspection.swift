import FlipProtocol
import FlipScene
import Posix

/// A checked job whose layers are to be listed for some of its frames. No worker draws anything for it.
package struct Inspection: Sendable {
  /// Lines are written once there are so many, or once they have taken so long that the writer may want to give up.
  private static let pieceSize = (bytes: 1 << 16, seconds: 0.1)

  package let warnings: [Diagnostic]
  private let frames: FrameList
  private let inspector: Inspector
  private let layer: String?

  /// `layer` keeps only the layers with that `id` or that pointer.
  package init(_ request: JobRequest, times: [Double]?, frames: ClosedRange<Int>?, layer: String?, preparer: Preparer)
    throws(Problem)
  {
    let asked = request.choosing(.inspection(times: times, frames: frames))
    let read = try preparer.listingFolders(of: asked.read(limits: preparer.limits, access: preparer.access))
    let prepared = try preparer.prepare(read)
    warnings = prepared.warnings
    self.frames = prepared.outputs[0].plan.frames
    self.layer = layer
    inspector = prepared.inspector(of: read.job, from: read.filled)
    if let layer { try inspector.check(layer: layer) }
  }

  /// Gives `write` the JSON lines of all frames, in pieces. It stops at the first error.
  package func lines(to write: ([UInt8]) throws -> Void) rethrows {
    var piece: [UInt8] = []
    var written = Host.now
    for index in 0..<frames.count {
      let frame = inspector.frame(frames.firstNumber + index, at: frames.time(of: index)) {
        layer.map($0.isCalled) ?? true
      }
      piece += frame.jsonLine
      let isDue = piece.count >= Self.pieceSize.bytes || Host.now - written > Self.pieceSize.seconds
      guard isDue || index == frames.count - 1 else { continue }
      try write(piece)
      written = Host.now
      piece.removeAll(keepingCapacity: true)
    }
  }
}

extension PreparedJob {
  /// In the pixels of the first output. `job` is the one that was prepared, or differs from it only in its timing.
  package func inspector(of job: Job, from filled: FilledTemplate) -> Inspector {
    Inspector(job, from: filled, imageSizes: imageSizes, recordings: recordings(of: job))
  }
}
