/// Which frames are written, where, and in what format.
///
/// Each property is the key of the same name in a job file. One that is nil takes its default.
public struct Output: Buildable, Hashable, Sendable {
  /// What shows through transparency in a format that has none of its own.
  public enum Matte: Hashable, Sendable {
    /// An opaque colour.
    case color(Color)
    /// Written `"none"` in a job file: a GIF keeps one bit of transparency, and a WebM its alpha.
    case transparent
  }

  /// With `%d` or `%0Nd`, one file a frame. Nil sends the files to the daemon's spool.
  public var path: String?
  /// Nil leaves the format to the path's extension.
  public var format: FileFormat?
  /// The first and the last frame.
  public var frames: ClosedRange<Int>?
  /// In place of `frames`: these times, in seconds.
  public var times: [Double]?
  /// This many frames, evenly spaced.
  public var count: Int?
  /// In place of the job's.
  public var pixelRatio: Double?
  /// In place of the job's.
  public var fps: Double?
  /// Lays the frames out as one sheet.
  public var columns: Int?
  /// Pixels between a sheet's cells.
  public var gap: Int?
  /// Whether each cell of a sheet has its time beneath it.
  public var labels = false
  /// White by default.
  public var matte: Matte?
  /// From 1 to 100.
  public var quality: Int?
  /// How far a GIF's compression may change pixels, from 0 to 100.
  public var lossy: Int?
  /// Time against bytes.
  public var effort: Effort?
  /// The file's greatest size. Quality, frame rate and size are lowered to meet it.
  public var maxBytes: Int?
  /// False plays an animation once.
  public var loop = true
  /// How often an animation plays. By default, for ever.
  public var plays: Int?

  /// The format that it has, whichever key names it.
  package var namedFormat: FileFormat? { format ?? path.flatMap(FileFormat.init(ofPath:)) }

  /// The values that `columns` and `quality` may have.
  package static let columnCounts = 1...1_000_000
  package static let qualities = 1...100

  /// An output with every default.
  public init() {}
  /// An output to a path, whose extension gives the format.
  public init(path: String) { self.path = path }
}
