import FlipProtocol
import FlipScene
import FlipWire

/// The shape and the colours of a clip's picture, as a player would take them from ffprobe's report.
struct VideoFormat {
  private(set) var picture = PictureStream()
  private(set) var warnings: [String] = []

  /// Players take a clip that names no matrix for BT.709 from this width or above this height, and else for BT.601.
  private static let highDefinition = (width: 1280, height: 576)
  private static let matrices: [String: PictureStream.Matrix] = [
    "bt709": .bt709, "bt470bg": .bt601, "smpte170m": .bt601, "bt2020nc": .bt2020, "bt2020c": .bt2020,
    "smpte240m": .smpte240m, "fcc": .fcc,
  ]
  /// The codes of ITU-T H.273 for what lies far from sRGB. Players show the colours of older television as they are.
  private static let widePrimaries = ["bt2020": 9, "smpte431": 11, "smpte432": 12]
  private static let hdrTransfers = ["smpte2084": 16, "arib-std-b67": 18]
  /// How the names of ffmpeg's pixel formats with alpha begin.
  private static let alphaFormats = ["yuva", "rgba", "bgra", "argb", "abgr", "gbrap", "ya", "ayuv", "pal8"]
  /// ffprobe's names for the orders of two fields.
  private static let fieldOrders = ["tt", "bb", "tb", "bt"]
  /// The codecs of television, which say of each frame whether it is interlaced. ffprobe knows only of the first.
  private static let markingCodecs = ["mpeg2video", "mpeg4", "dvvideo", "vc1"]

  /// Throws when ffmpeg cannot decode the stream, or its frames are past a limit.
  init(of stream: FFprobeReport.Stream, limits: Limits) throws {
    guard let format = stream.text("pix_fmt"), let width = stream.integer("width"),
      let height = stream.integer("height"), min(width, height) > 0
    else {
      let codec = stream.text("codec_name") ?? "an unknown codec"
      throw Problem(.badInput, "has a picture in \(codec) that ffmpeg cannot decode; save it again as H.264")
    }
    picture.index = stream.integer("index") ?? 0
    picture.interlacing = Self.interlacing(of: stream)
    picture.size = try Self.squareSize(of: stream, stored: [width, height], limits: limits)
    takeTurn(from: stream)
    takeColours(from: stream, format: format, stored: [width, height])
  }

  private static func interlacing(of stream: FFprobeReport.Stream) -> PictureStream.Interlacing? {
    let codec = stream.text("codec_name") ?? ""
    let hasFields = fieldOrders.contains(stream.text("field_order") ?? "")
    if markingCodecs.contains(codec) { return .marked }
    // H.264 marks its frames too, but changes between the two kinds only in broadcasts.
    if codec == "h264" { return hasFields || stream.container == "mpegts" ? .marked : nil }
    if hasFields { return .all }
    // A capture card's Motion JPEG stores each field as a picture, which only the decoder notices.
    return codec == "mjpeg" ? .marked : nil
  }

  /// As in a browser, pixels that are not square make one side longer, so that nothing is lost.
  private static func squareSize(of stream: FFprobeReport.Stream, stored: SIMD2<Int>, limits: Limits) throws -> SIMD2<
    Int
  > {
    // From version 7.1, ffmpeg cuts off the margins that a container names.
    let margins = stream.sideData(with: "crop_left")
    func margin(_ side: String) -> Double { Double(margins?.integer("crop_" + side) ?? 0) }
    let kept = SIMD2<Double>(stored) - [margin("left") + margin("right"), margin("top") + margin("bottom")]
    let aspect = stream.ratio("sample_aspect_ratio") ?? 1
    let stretch = SIMD2(max(aspect, 1), max(1 / aspect, 1))
    let size = pointwiseMax((kept * stretch).rounded(.toNearestOrEven), .one)
    guard size.x * size.y <= limits[.imagePixels] else {
      let described = "is \(Count(size.x))×\(Count(size.y)) pixels"
      throw Problem(.limitExceeded, limits.complaint(described, past: .imagePixels))
    }
    return SIMD2<Int>(size)
  }

  /// A phone stores its frames as its sensor lies, with a matrix that takes (x, y) to (ax + cy, bx + dy).
  private mutating func takeTurn(from stream: FFprobeReport.Stream) {
    // Each of its three rows is written after its number and a colon.
    let text = stream.sideData(with: "displaymatrix")?["displaymatrix"]?.text ?? ""
    let rows = text.split(separator: "\n").map { $0.split(separator: " ").compactMap { Double($0) } }
    guard rows.count == 3, rows.allSatisfy({ $0.count == 3 }) else { return }
    let (a, b) = (rows[0][0], rows[0][1])
    let (c, d) = (rows[1][0], rows[1][1])
    picture.swapsAxes = abs(b) > abs(a)
    picture.flipsAcross = (picture.swapsAxes ? c : a) < 0
    picture.flipsDown = (picture.swapsAxes ? b : d) < 0
    let tangentOfOneDegree = 0.0175
    if min(abs(a), abs(b)) > max(abs(a), abs(b)) * tangentOfOneDegree {
      warnings.append(
        "is turned by an odd angle, and is drawn at the nearest quarter turn; use \"rotateZ\" for the rest")
    }
  }

  private mutating func takeColours(from stream: FFprobeReport.Stream, format: String, stored: SIMD2<Int>) {
    let isHighDefinition = stored.x >= Self.highDefinition.width || stored.y > Self.highDefinition.height
    picture.matrix = Self.matrices[stream.text("color_space") ?? ""] ?? (isHighDefinition ? .bt709 : .bt601)
    picture.isFullRange = stream.text("color_range") == "pc" || format.hasPrefix("yuvj")
    let isUnturned = !picture.swapsAxes && !picture.flipsAcross
    picture.hasChromaOnLeft = isUnturned && stream.text("chroma_location")?.hasSuffix("left") == true

    let tags = stream.fields["tags"]?.members ?? []
    if tags.contains(where: { $0.key.lowercased() == "alpha_mode" && $0.value.text == "1" }) {
      picture.alphaDecoder = ["vp8": .vp8, "vp9": .vp9][stream.text("codec_name") ?? ""]
    }
    picture.hasAlpha = picture.alphaDecoder != nil || Self.alphaFormats.contains { format.hasPrefix($0) }

    let primaries = Self.widePrimaries[stream.text("color_primaries") ?? ""]
    let transfer = Self.hdrTransfers[stream.text("color_transfer") ?? ""]
    picture.primariesCode = primaries ?? picture.primariesCode
    picture.transferCode = transfer ?? picture.transferCode
    let hasEvenSides = all((stored | picture.size) & 1 .== 0)
    let fitsPlanes = hasEvenSides && !picture.hasAlpha
    if primaries != nil || transfer != nil {
      let packed: PictureStream.PixelFormat = picture.hasAlpha ? .rgba64le : .rgb48le
      picture.pixelFormat = fitsPlanes && format.hasPrefix("yuv420p") ? .yuv420p10le : packed
    } else if let planes = PictureStream.PixelFormat(rawValue: format), planes.isPlanar, !planes.isDeep, fitsPlanes {
      picture.pixelFormat = planes
    }
  }
}

extension Count {
  fileprivate init(_ whole: Double) { self.init(Int(exactly: whole) ?? .max) }
}
