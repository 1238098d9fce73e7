import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire

/// Decodes a clip with ffmpeg, which goes on from frame to frame and is started anew only to go back or far ahead.
///
/// A frame is the last one that ffmpeg gives with its stamp or an earlier one. It is found by that and never by
/// counting, since some packets give no frame.
final class VideoDecoder: ClipDecoder {
  /// Why a stream has not given a frame.
  private struct Miss: Error {
    let cause: String
  }

  /// Starting ffmpeg takes about as long as decoding this many pixels.
  private static let pixelsForEachStart = 50_000_000
  /// Passing a frame on takes about as long as decoding this many pixels of it.
  private static let pixelsForEachFrame = 20_000
  /// In a Matroska file with B-frames, ffmpeg seeks to 3/23 s before the time that it is given.
  private static let seekingMargin = 0.14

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
    let stream = try stream(showing: index)
    current = index < frames.count - 1 ? (stream, index) : nil
    return try stream.bitmap(reusing: spare)
  }

  /// Tries the quickest way first. Any ffmpeg may be killed, and a seek may land too late.
  private func stream(showing index: Int) throws -> FrameStream {
    if let (stream, last) = current.take(), isWorthGoingOn(from: last, to: index) {
      if (try? advance(stream, to: index)) != nil { return stream }
    }
    // The frame before comes too, for the case that this one's packet gives none.
    let firstStamp = frames.stamps[max(index - 1, 0)]
    func start(seekingTo seconds: Double?) throws -> FrameStream {
      let stream = try FrameStream(open(), picture, seekingTo: seconds, from: firstStamp, threads: threads)
      try advance(stream, to: index, takingLaterFrame: seconds == nil)
      return stream
    }
    do {
      return try (try? start(seekingTo: seekingTime(for: index))) ?? start(seekingTo: nil)
    } catch let miss as Miss {
      let time = Seconds(frames.start(of: index))
      throw Problem(.badInput, "is damaged at or before \(time) (\(miss.cause)); copy or save it again")
    }
  }

  /// `takingLaterFrame` lets the stream's first frame stand in for those before it, which cannot be decoded.
  private func advance(_ stream: FrameStream, to index: Int, takingLaterFrame: Bool = false) throws {
    let wanted = frames.stamps[index]
    while stream.stamp != wanted {
      guard let next = try stream.nextStamp() else {
        if let failure = stream.failure() { throw Miss(cause: failure) }
        if stream.stamp == nil { throw Miss(cause: "ffmpeg gives no frame") }
        return
      }
      if next > wanted, stream.stamp != nil { return }
      if next > wanted, !takingLaterFrame { throw Miss(cause: "the seek landed too late") }
      guard try stream.readFrame() else { throw Miss(cause: stream.failure() ?? "a frame ends early") }
    }
  }

  /// The place in `keyStamps` of the keyframe from which a frame is decoded.
  private func keyframe(for index: Int) -> Int? { picture.keyStamps.lastIndex { $0 <= frames.stamps[index] } }

  private func isWorthGoingOn(from last: Int, to index: Int) -> Bool {
    guard index >= last else { return false }
    let pixels = picture.size.x * picture.size.y + Self.pixelsForEachFrame
    let farthest = last + 1 + Self.pixelsForEachStart / pixels
    guard index > farthest, let key = keyframe(for: index) else { return true }
    return picture.keyStamps[key] <= frames.stamps[farthest]
  }

  /// A time on the file's own clock, shortly after a frame's keyframe. Nil when that is the first one.
  private func seekingTime(for index: Int) -> Double? {
    guard let key = keyframe(for: index), key > 0 else { return nil }
    let times = picture.keyStamps[key...].prefix(2).map { Double($0) * frames.secondsPerStamp }
    let room = times.count > 1 ? (times[1] - times[0]) / 4 : .infinity
    return times[0] + min(Self.seekingMargin, room)
  }
}
