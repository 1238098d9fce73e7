import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire

/// Decodes a clip with ffmpeg, which goes on from frame to frame and is started anew only to go back or far ahead.
///
/// A frame is the last one that ffmpeg gives with its stamp or an earlier one. It is found by that and never by
/// counting, since some packets give no frame.
///
/// Seeking is unreliable in many containers, so where a seek has landed is checked, and an earlier keyframe is tried if
/// it was too late. The decoder is used on one thread, which blocks until the frame has come.
final class VideoDecoder: ClipDecoder {
  /// Why a stream has not given a frame.
  private struct MissingFrame: Error {
    let cause: String
  }

  /// Starting ffmpeg takes about as long as decoding this many pixels.
  private static let pixelsForEachStart = 50_000_000
  /// Passing a frame on takes about as long as decoding this many pixels of it.
  private static let pixelsForEachFrame = 20_000
  /// In a Matroska file with B-frames, ffmpeg seeks to 3/23 s before the time that it is given.
  private static let seekingMargin = 0.14
  /// How many keyframes too early each attempt at a seek aims.
  private static let seekingAttempts = [0, 1, 4]
  /// A frame's neighbour, and that one's own. Each may be two packets, one for each field.
  private static let deinterlacingRunUp = 4

  private let picture: PictureStream
  private let frames: FrameTimes
  private let threads: Int
  private let open: () throws -> AssetFile
  /// The stream, and the frame that it was last asked for.
  private var current: (stream: FrameStream, index: Int)?

  init(_ picture: PictureStream, frames: FrameTimes, threads: Int, open: @escaping () throws -> AssetFile) {
    self.picture = picture
    self.frames = frames
    self.threads = threads
    self.open = open
  }

  var memory: Int { current?.stream.memory ?? 0 }

  func frame(_ index: Int, reusing spare: Bitmap?) throws -> Bitmap {
    let stream = try continuing(to: index) ?? FFmpeg.retryingIfKilled { try starting(at: index) }
    current = index < frames.count - 1 ? (stream, index) : nil
    return try stream.bitmap(reusing: spare)
  }

  /// The running stream, moved on to a frame. Nil when it is quicker to start anew, or when the stream fails.
  private func continuing(to index: Int) -> FrameStream? {
    guard let (stream, last) = current.take(), isWorthContinuing(from: last, to: index) else { return nil }
    return (try? stream.file.unchanged { try advance(stream, to: index) }) == nil ? nil : stream
  }

  /// Starts ffmpeg at the nearest keyframe. A seek may land too late, so it falls back to earlier ones, and at last to
  /// the file's start.
  private func starting(at index: Int) throws -> FrameStream {
    let file = try open()
    let context = picture.interlacing == nil ? 0 : Self.deinterlacingRunUp
    // The frame before is asked for too, in case this one's packet gives no frame.
    let first = max(index - context - picture.unstampedTail - 1, 0)
    func start(seekingTo seconds: Double?) throws -> FrameStream {
      try FrameStream(file, picture, frames: frames, seekingTo: seconds, from: first, threads: threads)
    }
    return try file.unchanged {
      let key = keyframe(for: max(index - context, 0)) ?? 0
      for aim in Self.seekingAttempts.map({ key - $0 }) where aim > 0 {
        guard let seconds = seekingTime(forKey: aim) else { break }
        let stream = try start(seekingTo: seconds)
        guard let landing = try stream.nextIndex(), frames.stamps[landing] <= picture.keyStamps[key] else { continue }
        if (try? advance(stream, to: index)) != nil { return stream }
      }
      do {
        let stream = try start(seekingTo: nil)
        try advance(stream, to: index)
        return stream
      } catch let miss as MissingFrame {
        let time = Seconds(frames.start(of: index))
        throw Problem(.badInput, "is damaged at or before \(time) (\(miss.cause)); copy or save it again")
      }
    }
  }

  /// The stream's first frame stands in for those before it, which cannot be decoded.
  private func advance(_ stream: FrameStream, to index: Int) throws {
    while stream.index != index {
      guard let next = try stream.nextIndex() else {
        if let failure = try stream.failure() { throw MissingFrame(cause: failure) }
        if stream.index == nil { throw MissingFrame(cause: "ffmpeg gives no frame") }
        return
      }
      if next > index, stream.index != nil { return }
      guard try stream.readFrame() else { throw MissingFrame(cause: try stream.failure() ?? "a frame ends early") }
    }
  }

  /// The place in `keyStamps` of the keyframe from which a frame is decoded.
  private func keyframe(for index: Int) -> Int? { picture.keyStamps.lastIndex { $0 <= frames.stamps[index] } }

  private func isWorthContinuing(from last: Int, to index: Int) -> Bool {
    guard index >= last else { return false }
    let pixels = picture.size.x * picture.size.y + Self.pixelsForEachFrame
    let farthest = last + 1 + Self.pixelsForEachStart / pixels
    guard index > farthest, let key = keyframe(for: index) else { return true }
    return picture.keyStamps[key] <= frames.stamps[farthest]
  }

  /// A time on the file's own clock from which decoding reaches a keyframe. Nil when that lies before the first frame.
  private func seekingTime(forKey key: Int) -> Double? {
    let times = picture.keyStamps[key...].prefix(2).map { Double($0) * frames.secondsPerStamp }
    if let lead = picture.seekingLead {
      return times[0] - lead > Double(frames.stamps[0]) * frames.secondsPerStamp ? times[0] - lead : nil
    }
    let room = times.count > 1 ? (times[1] - times[0]) / 4 : .infinity
    return times[0] + min(Self.seekingMargin, room)
  }
}
