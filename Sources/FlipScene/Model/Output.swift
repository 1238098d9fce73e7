/// Which frames are written, where, and in what format.
public struct Output: Buildable, Hashable, Sendable {
  public enum Format: String, CaseIterable, Codable, Sendable {
    case ppm, rgba, png, jpeg, gif, webp, mp4, webm

    /// The format with this name or file extension, in any letter case.
    package init?(named name: String) {
      let name = name.lowercased()
      self.init(rawValue: ["jpg": "jpeg", "raw": "rgba"][name] ?? name)
    }

    package var fileExtension: String { self == .jpeg ? "jpg" : rawValue }
    package var isRaw: Bool { self == .ppm || self == .rgba }
    package var isVideo: Bool { self == .mp4 || self == .webm }
    package var isAnimation: Bool { self == .gif || self == .webp }

    package var mediaType: String {
      switch self {
      case .ppm: "image/x-portable-pixmap"
      case .rgba: "application/octet-stream"
      default: (isVideo ? "video/" : "image/") + rawValue
      }
    }
  }

  public enum Matte: Hashable, Sendable {
    case color(Color)
    /// Written `"none"` in a job file: a GIF keeps one bit of transparency.
    case transparent
  }

  /// With `%d` or `%0Nd`, one file a frame. Nil sends the files to the daemon's spool.
  public var path: String?
  public var format: Format?
  public var frames: ClosedRange<Int>?
  public var times: [Double]?
  public var count: Int?
  public var columns: Int?
  public var matte: Matte?
  public var quality: Int?
  public var loop = true

  public init() {}
  public init(path: String) { self.path = path }
}
