import FlipMedia
import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Puts the frames of one run where they belong.
struct FrameWriter {
  private let job: LoadedJob
  private var folder: (path: String, opened: Folder)?
  /// The last encoded file, which a frame that has not changed can copy.
  private var previous: Descriptor?

  init(_ job: LoadedJob) { self.job = job }

  /// Returns the number of bytes that now stay on disk.
  mutating func write(_ frame: PackedFrame, index: Int, isSameAsLast: Bool) throws -> Int {
    var name = job.setup.outputName
    do {
      switch job.setup.target {
      case .files(let pattern, let rules):
        name = pattern.path(number: job.plan.frames.firstNumber + index)
        let (parent, leaf) = Path.split(name)
        let opened = try folder.flatMap { $0.path == parent ? $0.opened : nil } ?? rules.makeFolder(parent)
        folder = (parent, opened)
        let file = try AtomicFile(leaf, in: opened, tag: job.setup.tag(ofFrame: index))
        let size = try encode(frame, to: file.descriptor, isSameAsLast: isSameAsLast)
        try file.publish()
        return size
      case .slots(let count):
        try frame.withBytes { try job.file?.write($0, at: index % count * $0.count) }
      case .whole where job.plan.format.isRaw:
        try frame.withBytes { try job.file?.write($0, at: 0) }
      case .whole:
        guard let file = job.file else { break }
        // The file's position is shared, and a worker that died may have moved it.
        let encoded = try Descriptor.memoryFile()
        let size = try encode(frame, to: encoded, isSameAsLast: false)
        try encoded.read(upTo: size, at: 0).withUnsafeBytes { try file.write($0, at: 0) }
      }
      return 0
    } catch {
      throw Problem(error, writing: name)
    }
  }

  private mutating func encode(_ frame: PackedFrame, to file: Descriptor, isSameAsLast: Bool) throws -> Int {
    if job.plan.format.isRaw {
      file.reserve(job.plan.frameBytes)
      try frame.withBytes { try file.write($0) }
      return job.plan.frameBytes
    }
    if isSameAsLast, let previous {
      try previous.copy(0..<previous.status().size, to: file)
    } else {
      try frame.withBytes { try job.plan.encode(still: $0, to: file) }
    }
    previous = file
    return try file.status().size
  }
}
