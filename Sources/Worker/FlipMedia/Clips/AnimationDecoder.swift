import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire

/// Decodes an animated GIF or WebP. libvips gives its frames, already composed, as one tall image.
final class AnimationDecoder: ClipDecoder {
  /// Some frames as one image, which can only be read from the top down.
  private struct Reading {
    let asset: AssetFile
    let file: VipsFile
    let format: ImageFormat
    let strip: Raster
    /// The frame at the image's top.
    let first: Int
    /// The frames that have not been passed.
    var ahead: Range<Int>
  }

  /// Browsers show a frame whose delay is this short or shorter for the usual time. Both are in milliseconds.
  private static let delays = (tooShort: 10, usual: 100)
  /// libvips has no taller image.
  private static let mostRows = 10_000_000

  let memory = 0
  private let open: () throws -> AssetFile
  private var reading: Reading?

  init(open: @escaping () throws -> AssetFile) { self.open = open }

  /// Throws for a picture that is no animated GIF or WebP.
  static func info(of file: AssetFile, as format: ImageFormat, limits: Limits) throws -> AssetInfo {
    var info = try ImageFile(file).info(limits: limits)
    let metadata = [.gif, .webp].contains(format) ? try VipsFile(file.descriptor, as: format).metadata : nil
    guard let metadata, metadata.pageCount > 1 else {
      let kinds = "a clip is \(MediaFile.clipFormats)"
      if format == .png, try PNGFile.chunksBeforePixels(of: file)["acTL"] != nil {
        throw Problem(.badInput, "is an animated PNG, which flipd does not play; \(kinds)")
      }
      throw Problem(.badInput, "is a still picture to flipd, so give it as \"image\"; \(kinds)")
    }
    let given = metadata.integers("delay")
    var stamps: [Int] = []
    var end = 0
    for index in 0..<metadata.pageCount {
      let delay = given.indices.contains(index) ? given[index] : 0
      stamps.append(end)
      end += delay > delays.tooShort ? delay : delays.usual
    }
    let millisecond = 0.001
    info.warnings = []
    info.media = MediaInfo(seconds: Double(end) * millisecond)
    info.media?.frames = FrameTimes(stamps: stamps, secondsPerStamp: millisecond)
    return info
  }

  func frame(_ index: Int, reusing spare: Bitmap?) throws -> Bitmap {
    // After a failure, there is no telling how far the image has been read.
    var current = try reading.take().flatMap { $0.ahead.contains(index) ? $0 : nil } ?? start(at: index)
    let bitmap = try current.asset.unchanged { try read(index, from: current) }
    current.ahead = index + 1..<current.ahead.upperBound
    reading = current
    return bitmap
  }

  private func read(_ index: Int, from reading: Reading) throws -> Bitmap {
    let metadata = reading.file.metadata
    return try ImageFile.explaining(reading.format) {
      let top = (index - reading.first) * metadata.height
      let place = ["x": "0", "y": "\(-top)", "width": "\(metadata.width)", "height": "\(metadata.height)"]
      let whole = Rect(origin: .zero, size: SIMD2(reading.file.header.size))
      let frame = try reading.strip.applying("embed", place)
      return try PixelRequest(region: whole, level: 0).read(frame, as: reading.file.header)
    }
  }

  private func start(at index: Int) throws -> Reading {
    let asset = try open()
    let format = try ImageFormat(of: asset)
    return try ImageFile.explaining(format) {
      let file = try VipsFile(asset.descriptor, as: format)
      let count = min(file.metadata.pageCount - index, Self.mostRows / file.metadata.height - 1)
      let strip = try file.load(["page": "\(index)", "n": "\(count)"])
      return Reading(asset: asset, file: file, format: format, strip: strip, first: index, ahead: index..<index + count)
    }
  }
}
