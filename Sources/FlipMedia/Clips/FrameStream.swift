import CMedia
import FlipPixels
import FlipScene
import FlipWire
import Posix

/// One run of ffmpeg, which gives a clip's frames in the order in which they show, each with its stamp.
final class FrameStream {
  private static let notesChunk = 4096

  /// Of the frame that was read last. Nil before the first.
  private(set) var stamp: Int?
  private let picture: PictureStream
  private let ffmpeg: FFmpeg
  /// The frame that was read last, as ffmpeg gave it.
  private let pixels: UnsafeMutableRawBufferPointer
  /// Raw frames have no stamps, so a filter writes each one's into this file before it passes the frame on.
  private let notes: Descriptor
  private var notesRead = 0
  private var comingStamps: ArraySlice<Int> = []

  /// It starts at the keyframe before `seconds` on the file's own clock, and leaves out the frames before `firstStamp`.
  init(_ file: AssetFile, _ picture: PictureStream, seekingTo seconds: Double?, from firstStamp: Int, threads: Int)
    throws
  {
    let seeking = seconds.map(FFmpeg.seeking) ?? ""
    let decoder = picture.alphaDecoder.map { "-c:v \($0.rawValue)" } ?? ""
    let noting = #"metadata=mode=add:key=k:value=1,metadata=mode=print:direct=1:file=pipe\\:3"#
    let filters = ["trim=start_pts=\(firstStamp)", noting] + picture.filters
    // A damaged frame would be patched up from those before it, and so would depend on where decoding began.
    let options = """
      -v error -nostdin -xerror -copyts -filter_threads 1 -threads \(threads) -noautorotate \(seeking) \(decoder) \
      \(FFmpeg.input) -map 0:\(picture.index) -vf \(filters.joined(separator: ",")) -fps_mode passthrough \
      -enc_time_base 1:1000000 -threads 1 -avioflags direct -flush_packets 1 -f rawvideo pipe:1
      """
    self.picture = picture
    notes = try .memoryFile()
    ffmpeg = try FFmpeg(.ffmpeg, options, reading: file, notes: notes)
    pixels = .allocate(byteCount: picture.frameBytes, alignment: MemoryLayout<UInt64>.alignment)
  }

  deinit { pixels.deallocate() }

  var memory: Int { ffmpeg.memory }

  /// Why ffmpeg failed, once it has given its last frame. Nil when it did not.
  func failure() -> String? { ffmpeg.failure() }

  /// Waits for the next frame, and leaves it unread. Nil when there is none.
  func nextStamp() throws -> Int? {
    while comingStamps.isEmpty {
      let isReady = Descriptor.waitForInput([ffmpeg.output], seconds: nil) == [true]
      try readNotes()
      if isReady, comingStamps.isEmpty { return nil }
    }
    return comingStamps.first
  }

  /// Reads the frame that `nextStamp` has told of. False when ffmpeg has ended before all of it came.
  func readFrame() throws -> Bool {
    guard try ffmpeg.read(into: pixels) == pixels.count else { return false }
    stamp = comingStamps.popFirst()
    return true
  }

  /// Takes in whole lines, of which those that matter read "frame:0    pts:512     pts_time:0.04".
  private func readNotes() throws {
    let lineBreak = UInt8(ascii: "\n")
    let label = "pts:"
    let text = try notes.read(upTo: Self.notesChunk, at: notesRead)
    guard let end = text.lastIndex(of: lineBreak) else { return }
    notesRead += end + 1
    let words = String(decoding: text[..<end], as: UTF8.self).split(whereSeparator: \.isWhitespace)
    // A frame with no stamp stands for an early one, which the next replaces.
    comingStamps += words.filter { $0.hasPrefix(label) }.map { Int($0.dropFirst(label.count)) ?? .min }
  }

  /// The frame that was read last.
  func bitmap(reusing spare: Bitmap?) throws -> Bitmap {
    let size = picture.uprightSize
    let source = UnsafeRawBufferPointer(pixels)
    if picture.pixelFormat.isDeep { return try deepBitmap(from: source) }
    let bitmap = spare ?? Bitmap(width: size.x, height: size.y)
    if picture.pixelFormat.isPlanar {
      bitmap.fill(fromPlanes: source, as: picture.planeCoding)
    } else {
      bitmap.fill(from: source, channels: picture.pixelFormat.channels)
    }
    return bitmap
  }

  /// HDR and wide colours go the way of a photo's, so that a phone's clips and photos look alike.
  private func deepBitmap(from source: UnsafeRawBufferPointer) throws -> Bitmap {
    let size = picture.uprightSize
    let copy = try UnsafeMutableRawBufferPointer.forRaster(source.count)
    copy.copyMemory(from: source)
    let raster = try Raster(taking: copy, size: size, bands: picture.pixelFormat.channels, format: VIPS_FORMAT_USHORT)
    var header = PixelHeader(size: size, hasAlpha: picture.pixelFormat == .rgba64le)
    header.colours = ColourSpace(primariesCode: picture.primariesCode, transferCode: picture.transferCode)
    return try PixelRequest(region: Rect(origin: .zero, size: SIMD2(size)), level: 0).read(raster, as: header)
  }
}

extension PictureStream.PixelFormat {
  var isPlanar: Bool { self == .yuv420p || self == .yuvj420p }
  fileprivate var isDeep: Bool { self == .rgb48le || self == .rgba64le }
  fileprivate var channels: Int { self == .rgba || self == .rgba64le ? 4 : 3 }
}

extension PictureStream {
  fileprivate var frameBytes: Int {
    let pixels = size.x * size.y
    if pixelFormat.isPlanar { return pixels + pixels / 2 }
    return pixels * pixelFormat.channels * (pixelFormat.isDeep ? 2 : 1)
  }

  /// What gives every frame the same size and form, even where the clip changes its own, and turns it upright.
  fileprivate var filters: [String] {
    let range = isFullRange ? "pc" : "tv"
    let colours = pixelFormat.isPlanar ? "out_range=\(range)" : "in_color_matrix=\(matrix.rawValue)"
    let scale = "scale=\(size.x):\(size.y):in_range=\(range):\(colours):flags=bicubic+accurate_rnd+full_chroma_int"
    var filters = [scale, "format=" + pixelFormat.rawValue]
    if swapsAxes {
      let direction = flipsAcross ? (flipsDown ? "clock_flip" : "clock") : (flipsDown ? "cclock" : "cclock_flip")
      return filters + ["transpose=" + direction]
    }
    if flipsAcross { filters.append("hflip") }
    if flipsDown { filters.append("vflip") }
    return filters
  }

  fileprivate var planeCoding: PlaneCoding {
    // The shares of red and of blue in luma, from ITU-T H.273.
    let (red, blue) =
      switch matrix {
      case .bt601: (0.299, 0.114)
      case .bt709: (0.2126, 0.0722)
      case .bt2020: (0.2627, 0.0593)
      case .smpte240m: (0.212, 0.087)
      case .fcc: (0.30, 0.11)
      }
    return PlaneCoding(red: red, blue: blue, isFullRange: isFullRange, hasChromaOnLeft: hasChromaOnLeft)
  }
}
