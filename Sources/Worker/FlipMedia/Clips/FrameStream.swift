import CMedia
import FlipPixels
import FlipScene
import FlipWire
import Posix

/// One run of ffmpeg, which gives a clip's frames in the order in which they show, and tells which each one is.
///
/// Pixels come through a pipe, and their timestamps through a memory file. ffmpeg decodes ahead in its own process
/// until the pipe is full, and the caller's thread blocks on each read. A *stamp* is a timestamp in the stream's own
/// unit.
final class FrameStream {
  private static let stampLogChunk = 4096

  let file: AssetFile
  /// The place in the clip's `FrameTimes` of the frame that was read last. Nil before the first.
  private(set) var index: Int?
  private let picture: PictureStream
  private let frames: FrameTimes
  private let lightTables: LightTables?
  private let ffmpeg: FFmpeg
  /// The frame that was read last, as ffmpeg gave it.
  private let pixels: UnsafeMutableRawBufferPointer
  /// Raw frames have no stamps, so a filter writes each one's into this file before it passes the frame on.
  private let stampLog: Descriptor
  private var stampLogOffset = 0
  private var comingStamps: ArraySlice<Int> = []

  /// It starts at the keyframe before `seconds` on the file's own clock. It gives the frame at which decoding began,
  /// which shows where a seek has landed, and then those from `first` on.
  init(
    _ file: AssetFile, _ picture: PictureStream, frames: FrameTimes, seekingTo seconds: Double?, from first: Int,
    threads: Int
  ) throws {
    let seeking = seconds.map(FFmpeg.seeking) ?? ""
    let decoder = picture.alphaDecoder.map { "-c:v \($0.rawValue)" } ?? ""
    let choosing = #"select=not(n)+gte(pts\,\#(frames.stamps[first]))"#
    let loggingStamps = #"metadata=mode=add:key=k:value=1,metadata=mode=print:direct=1:file=pipe\\:3"#
    let filters = [choosing] + picture.deinterlacing + [loggingStamps] + picture.fitting + picture.turning
    let input = try FFmpeg.input(file, analysing: picture.analysedBytes)
    // A damaged frame would be patched up from those before it, and so would depend on where decoding began.
    let options = """
      -v error -nostdin -xerror -copyts -filter_threads 1 -threads \(threads) -noautorotate \(seeking) \(decoder) \
      \(input) -map 0:\(picture.index) -vf \(filters.joined(separator: ",")) \
      -fps_mode passthrough -enc_time_base 1:1000000 -threads 1 -avioflags direct -flush_packets 1 -f rawvideo pipe:1
      """
    self.file = file
    self.picture = picture
    self.frames = frames
    lightTables = picture.lightTables
    stampLog = try .memoryFile()
    ffmpeg = try FFmpeg(.ffmpeg, options, reading: file, stampLog: stampLog)
    pixels = .allocate(byteCount: picture.frameBytes, alignment: MemoryLayout<UInt64>.alignment)
  }

  deinit { pixels.deallocate() }

  var memory: Int { ffmpeg.memory }

  /// Why ffmpeg failed, once it has given its last frame. Nil when it did not. Throws when it was killed.
  func failure() throws -> String? { try ffmpeg.failure() }

  /// Waits for the next frame, and leaves it unread. Nil when there is none.
  func nextIndex() throws -> Int? {
    while comingStamps.isEmpty {
      let isReady = Descriptor.waitForInput([ffmpeg.output], seconds: nil) == [true]
      try readStampLog()
      if isReady, comingStamps.isEmpty { return nil }
    }
    return comingStamps.first.map(index(ofNext:))
  }

  /// Reads the frame that `nextIndex` has told of. False when ffmpeg has ended before all of it came.
  func readFrame() throws -> Bool {
    guard try ffmpeg.read(into: pixels) == pixels.count else { return false }
    index = comingStamps.popFirst().map(index(ofNext:))
    return true
  }

  /// The index of the frame with this stamp. ffmpeg may be a little off with a stamp that it works out, and far off
  /// with those that it makes up for the last frames, so those are counted instead.
  private func index(ofNext stamp: Int) -> Int {
    let nearest = frames.index(nearest: stamp)
    guard let index, index + 1 >= frames.count - picture.unstampedTail else { return nearest }
    return min(max(nearest, index + 1), frames.count - 1)
  }

  /// Takes in whole lines, of which those that matter read "frame:0    pts:512     pts_time:0.04".
  private func readStampLog() throws {
    let lineBreak = UInt8(ascii: "\n")
    let label = "pts:"
    let text = try stampLog.read(upTo: Self.stampLogChunk, at: stampLogOffset)
    guard let end = text.lastIndex(of: lineBreak) else { return }
    stampLogOffset += end + 1
    let words = String(decoding: text[..<end], as: UTF8.self).split(whereSeparator: \.isWhitespace)
    // A frame with no stamp stands for an early one, which the next replaces.
    comingStamps += words.filter { $0.hasPrefix(label) }.map { Int($0.dropFirst(label.count)) ?? .min }
  }

  /// The frame that was read last.
  func bitmap(reusing spare: Bitmap?) throws -> Bitmap {
    let size = picture.uprightSize
    let source = UnsafeRawBufferPointer(pixels)
    if picture.pixelFormat.isDeep, !picture.pixelFormat.isPlanar { return try deepBitmap(from: source) }
    let bitmap = spare ?? Bitmap(width: size.x, height: size.y)
    if let lightTables {
      bitmap.fill(from10BitPlanes: source, as: picture.planeCoding, through: lightTables)
    } else if picture.pixelFormat.isPlanar {
      bitmap.fill(fromPlanes: source, as: picture.planeCoding)
    } else {
      bitmap.fill(from: source, channels: picture.pixelFormat.channels)
    }
    return bitmap
  }

  /// HDR and wide colours are converted as a photo's are, so that a phone's clips and photos look alike.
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
