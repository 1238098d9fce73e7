/// A format in which frames are written. It holds all that flipd knows of it, apart from the code that encodes it.
public struct FileFormat: Sendable {
  /// The code that makes the format's bytes. Workers and sinks switch over this, so the compiler finds what is missing.
  package enum Codec: Sendable { case ppm, rgba, png, jpeg, gif, webp, h264, vp9 }

  /// How several frames become one file.
  package enum Joining: Sendable {
    case never
    /// Raw frames follow one another.
    case stream
    /// Workers encode pieces of an animation.
    case pieces(Playback, PieceSize)
    /// ffmpeg encodes a video.
    case video(Playback)
  }

  /// A piece has at most this many frames and pixels, but at least one frame.
  package struct PieceSize: Sendable {
    let frames: Int
    let pixels: Int
  }

  /// When the format keeps transparency.
  package enum Alpha: Sendable {
    case never, always
    /// With `"matte": "none"`.
    case onRequest
  }

  /// The keys that only some formats take.
  enum Key: String, Sendable { case columns, lossy, maxBytes }

  /// Its name in a job, and then other names. Each is a file extension too.
  package let names: [String]
  package let codec: Codec
  package let fileExtension: String
  package let mediaType: String
  package let joining: Joining
  /// Whether an output with no path is one file, and not a file a frame.
  package var joinsByDefault = false
  package let alpha: Alpha
  var keys: Set<Key> = []
  package var defaultQuality = 100
  package var longestSide = Self.longestSide

  /// The longest side, in pixels, that a picture may have in any format.
  package static let longestSide = 10_000_000

  /// Messages and help list them in this order.
  package static let all = [ppm, rgba, png, apng, jpeg, gif, webp, mp4, webm]

  /// Binary PPM: a short header, and then plain RGB.
  public static let ppm = FileFormat(
    names: ["ppm"], codec: .ppm, fileExtension: "ppm", mediaType: "image/x-portable-pixmap", joining: .stream,
    alpha: .never, keys: [.columns])
  /// Plain RGBA with no header.
  public static let rgba = FileFormat(
    names: ["rgba", "raw"], codec: .rgba, fileExtension: "rgba", mediaType: "application/octet-stream",
    joining: .stream, alpha: .always)
  /// PNG. Several frames in one file make an animated one.
  public static let png = FileFormat(
    names: ["png"], codec: .png, fileExtension: "png", mediaType: "image/png", joining: .pieces(.apng, shortPieces),
    alpha: .always, keys: [.columns])
  /// An animated PNG, even of one frame.
  public static let apng = FileFormat(
    names: ["apng"], codec: .png, fileExtension: "apng", mediaType: "image/png", joining: .pieces(.apng, shortPieces),
    joinsByDefault: true, alpha: .always)
  /// JPEG, which holds one frame or a sheet.
  public static let jpeg = FileFormat(
    names: ["jpeg", "jpg"], codec: .jpeg, fileExtension: "jpg", mediaType: "image/jpeg", joining: .never,
    alpha: .never, keys: [.columns, .maxBytes], defaultQuality: 90, longestSide: 65_500)
  /// GIF, still or animated.
  public static let gif = FileFormat(
    names: ["gif"], codec: .gif, fileExtension: "gif", mediaType: "image/gif", joining: .pieces(.gif, palettePieces),
    joinsByDefault: true, alpha: .onRequest, keys: [.lossy, .maxBytes])
  /// WebP, still or animated.
  public static let webp = FileFormat(
    names: ["webp"], codec: .webp, fileExtension: "webp", mediaType: "image/webp",
    joining: .pieces(.webp, shortPieces), joinsByDefault: true, alpha: .always, keys: [.maxBytes], defaultQuality: 85,
    longestSide: 16_383)
  /// H.264 video, which needs ffmpeg.
  public static let mp4 = FileFormat(
    names: ["mp4"], codec: .h264, fileExtension: "mp4", mediaType: "video/mp4", joining: .video(.mp4),
    joinsByDefault: true, alpha: .never, keys: [.maxBytes], defaultQuality: 80)
  /// VP9 video, which needs ffmpeg.
  public static let webm = FileFormat(
    names: ["webm"], codec: .vp9, fileExtension: "webm", mediaType: "video/webm", joining: .video(.webm),
    joinsByDefault: true, alpha: .onRequest, keys: [.maxBytes], defaultQuality: 80, longestSide: 16_383)

  /// A piece's frames share a palette, which is slow to make. With fewer, a slow pan has more bytes.
  private static let palettePieces = PieceSize(frames: 16, pixels: 17_000_000)
  /// A piece cannot be interrupted, and all that a longer one saves is drawing the frame before it.
  private static let shortPieces = PieceSize(frames: 4, pixels: 4_200_000)

  /// As a job names it, such as `gif`.
  public var name: String { names[0] }
  /// What a status calls it, which goes by the kind of file: an animated PNG is a `png`.
  package var nameInStatus: String { codec == .png ? Self.png.name : name }
  /// Whether an output of it can have `maxBytes`.
  package var takesBudget: Bool { keys.contains(.maxBytes) }
  /// Whether its frames are plain pixels, with no compression.
  package var isRaw: Bool { if case .stream = joining { true } else { false } }
  package var isVideo: Bool { if case .video = joining { true } else { false } }

  /// The clock by which its frames play. Nil when they do not.
  package var playback: Playback? {
    switch joining {
    case .pieces(let playback, _), .video(let playback): playback
    case .never, .stream: nil
    }
  }

  /// The names of the formats of which `holds` is true, as in "png, jpeg or ppm".
  package static func list(where holds: (FileFormat) -> Bool = { _ in true }) -> String {
    all.filter(holds).map(\.name).listed(with: "or")
  }
}

extension [String] {
  /// As in "a, b or c".
  func listed(with conjunction: String) -> String {
    guard let last, count > 1 else { return joined() }
    return dropLast().joined(separator: ", ") + " \(conjunction) " + last
  }
}

extension FileFormat {
  /// The format with this name or file extension, in any letter case.
  public init?(named name: String) {
    let name = name.lowercased()
    guard let format = Self.all.first(where: { $0.names.contains(name) }) else { return nil }
    self = format
  }

  /// The format that a path's extension names.
  package init?(ofPath path: String) {
    guard let ending = try? PathPattern(path).fileExtension else { return nil }
    self.init(named: ending)
  }
}

/// A format is known by its name.
extension FileFormat: Hashable {
  /// Whether both have one name.
  public static func == (left: FileFormat, right: FileFormat) -> Bool { left.name == right.name }

  /// Hashes the name.
  public func hash(into hasher: inout Hasher) { hasher.combine(name) }
}
