import FlipCodecs
import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Puts the frames of one run where they belong.
struct FrameWriter {
  private let job: LoadedJob
  /// The folder of the last frame, which is mostly that of the next.
  private var folder: (path: String, opened: Folder)?
  /// The last frame as a file or as a video's planes, which serves again for one that has not changed.
  private var encoded: [UInt8] = []

  init(_ job: LoadedJob) { self.job = job }

  /// Returns the number of bytes that now stay on disk.
  mutating func write(_ frame: PackedFrame, index: Int, isSameAsLast: Bool) throws -> Int {
    var name = job.setup.outputName
    do {
      if !isSameAsLast || encoded.isEmpty { try encode(frame) }
      switch job.setup.target {
      case .files(let pattern, let rules):
        name = pattern.path(number: job.plan.frames.firstNumber + index)
        return try write(frame, toFile: name, rules: rules, tag: job.setup.tag(ofFrame: index))
      case .slots(let count):
        let slot = index % count
        try withBytes(of: frame) { try job.file?.write($0, at: slot * $0.count) }
      case .whole: try withBytes(of: frame) { try job.file?.write($0, at: 0) }
      case .pieces: throw Problem(.internalError, "a piece was written frame by frame")
      }
      return 0
    } catch {
      throw Problem(error, writing: name)
    }
  }

  /// Returns the file's size.
  private mutating func write(_ frame: PackedFrame, toFile path: String, rules: PathRules, tag: String) throws -> Int {
    let (parent, name) = Path.split(path)
    let file = try AtomicFile(name, in: openFolder(parent, rules: rules), tag: tag)
    let size = try withBytes(of: frame) { bytes in
      if job.plan.format.isRaw { file.descriptor.reserve(bytes.count) }
      try file.descriptor.write(bytes)
      return bytes.count
    }
    try file.publish()
    return size
  }

  private mutating func openFolder(_ path: String, rules: PathRules) throws -> Folder {
    if let folder, folder.path == path { return folder.opened }
    let opened = try rules.makeFolder(path)
    folder = (path, opened)
    return opened
  }

  private mutating func encode(_ frame: PackedFrame) throws {
    switch job.plan.layout {
    case .video: frame.withPixels { YUVFrame.convert($0, into: &encoded) }
    case .separate, .single: if !job.plan.format.isRaw { encoded = try frame.withPixels(job.plan.encode(still:)) }
    case .stream, .sheet, .animation: break
    }
  }

  private func withBytes<Result>(of frame: PackedFrame, _ body: (UnsafeRawBufferPointer) throws -> Result) rethrows
    -> Result
  {
    try encoded.isEmpty ? frame.withBytes(body) : encoded.withUnsafeBytes(body)
  }
}
