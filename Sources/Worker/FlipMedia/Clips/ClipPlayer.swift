import FlipPixels
import FlipScene
import FlipWire
import Posix

/// Plays the clips of a job, or of its excerpts in turn, in one worker.
///
/// A decoder is a running ffmpeg, which is slow to start, goes only forward and takes much memory. So the player keeps
/// one for each playhead that is in view, and no others. A short clip is decoded once and kept whole. The player is
/// used only on the worker's drawing thread, which waits while a frame is decoded.
package final class ClipPlayer {
  private struct Key: Hashable {
    let asset: Int
    /// Nil for a clip that is kept whole, and so serves all of its faces.
    let playhead: Playhead?
  }

  /// A clip that is in view: its decoder, and the frames from it that are still of use.
  private final class OpenClip {
    let clip: Clip
    let isKeptWhole: Bool
    var decoder: (any ClipDecoder)?
    var bitmaps: [Int: Bitmap] = [:]
    /// A bitmap that is no longer needed, whose memory the next frame can take.
    var spare: Bitmap?
    /// The frames of the clip that the job's current frame shows, and those that the one before did.
    var wanted: Set<Int> = []
    var wantedBefore: Set<Int> = []
    /// For how many of the job's frames it has not been in view.
    var framesUnseen = 0

    init(_ clip: Clip, isKeptWhole: Bool) {
      self.clip = clip
      self.isKeptWhole = isKeptWhole
    }
  }

  /// Clips that fit in this together are kept whole, so that a short loop does not start ffmpeg again and again.
  private static let mostWholeBytes = 48 << 20
  private static let mostFramesUnseen = 2
  /// The first decoders of large frames get several threads. More would only take memory.
  private static let threading = (decoders: 2, leastPixels: 200_000, threads: min(Host.usableCores, 4))
  /// `workerMemory` is divided by these to give the most that decoders, and that clips which are kept whole, may take.
  private static let memoryDivisors = (decoders: 3, whole: 16)

  private let workerMemory: Int
  private var openClips: [Key: OpenClip] = [:]

  package init(limits: Limits) { workerMemory = limits.count(.workerMemory) }

  /// The bytes of memory that it holds, in its decoders and in frames.
  package var memory: Int {
    openClips.values.reduce(0) { sum, openClip in
      sum + (openClip.decoder?.memory ?? 0) + openClip.bitmaps.count * Bitmap.byteCount(of: openClip.clip.size)
    }
  }

  /// Ends its decoders, and drops its frames.
  package func close() { openClips = [:] }

  /// Called before a frame of the job is laid out.
  package func beginFrame() {
    for (key, openClip) in openClips {
      openClip.framesUnseen = openClip.wanted.isEmpty ? openClip.framesUnseen + 1 : 0
      if openClip.framesUnseen >= Self.mostFramesUnseen { openClips[key] = nil }
      if !openClip.isKeptWhole { dropFrames(of: openClip) }
      openClip.wantedBefore = exchange(&openClip.wanted, with: [])
    }
  }

  /// A piece of an animation draws the frame before it again, so the clip's frames for the last two are kept.
  private func dropFrames(of openClip: OpenClip) {
    for index in openClip.bitmaps.keys where !openClip.wanted.contains(index) && !openClip.wantedBefore.contains(index)
    {
      openClip.spare = openClip.bitmaps.removeValue(forKey: index)
    }
  }

  /// Part of the frame that a clip shows. Nothing is decoded until its pixels are asked for.
  /// `asset` is the clip's place in the job's assets, and `explain` adds its name and place to an error.
  package func picture(
    of clip: Clip, asset: Int, at moment: ClipMoment, region: Rect, explain: @escaping (any Error) -> any Error
  ) -> any Picture {
    let key = key(of: clip, asset: asset, playhead: moment.playhead)
    let openClip = openClips[key] ?? OpenClip(clip, isKeptWhole: key.playhead == nil)
    let index = clip.frames.index(at: moment.position)
    openClips[key] = openClip
    openClip.wanted.insert(index)
    // A surface keeps its last frame's pictures, and must not keep a decoder running with them.
    return ClipPicture(clip.info, frame: index, region: region) { [weak self] in
      do {
        return try self?.bitmap(index, of: key) ?? clip.decoder(threads: 1).frame(index, reusing: nil)
      } catch {
        throw explain(error)
      }
    }
  }

  private func key(of clip: Clip, asset: Int, playhead: Playhead) -> Key {
    let own = Key(asset: asset, playhead: playhead)
    let whole = Key(asset: asset, playhead: nil)
    if openClips[own] != nil { return own }
    if openClips[whole] != nil { return whole }
    func bytes(of clip: Clip) -> Double { Double(clip.frames.count) * Double(Bitmap.byteCount(of: clip.size)) }
    let taken = openClips.values.filter(\.isKeptWhole).reduce(0) { $0 + bytes(of: $1.clip) }
    let room = min(Self.mostWholeBytes, workerMemory / Self.memoryDivisors.whole)
    return taken + bytes(of: clip) <= Double(room) ? whole : own
  }

  /// Nil when the clip has been closed.
  private func bitmap(_ index: Int, of key: Key) throws -> Bitmap? {
    guard let openClip = openClips[key] else { return nil }
    if let known = openClip.bitmaps[index] { return known }
    // Motion blur asks for its instants in any order, and a decoder goes only forward.
    let earlier =
      openClip.isKeptWhole ? Array(openClip.bitmaps.count..<index) : openClip.wanted.filter { $0 < index }.sorted()
    let decoder = openClip.decoder ?? newDecoder(for: openClip.clip)
    openClip.decoder = decoder
    for frame in earlier + [index] where openClip.bitmaps[frame] == nil {
      let spare = isKnownUniquelyReferenced(&openClip.spare) ? openClip.spare.take() : nil
      openClip.bitmaps[frame] = try decoder.frame(frame, reusing: spare)
    }
    return openClip.bitmaps[index]
  }

  /// Ends other decoders while they take too much memory. Their clips then have to seek for every frame.
  private func newDecoder(for clip: Clip) -> any ClipDecoder {
    var running = openClips.values.filter { $0.decoder != nil }.map { (openClip: $0, memory: $0.decoder?.memory ?? 0) }
    running.sort { $0.openClip.wanted.count > $1.openClip.wanted.count }
    while running.reduce(0, { $0 + $1.memory }) > workerMemory / Self.memoryDivisors.decoders {
      running.removeLast().openClip.decoder = nil
    }
    let isLarge = clip.size.x * clip.size.y >= Self.threading.leastPixels
    return clip.decoder(threads: isLarge && running.count < Self.threading.decoders ? Self.threading.threads : 1)
  }
}

/// Part of one frame of a clip.
private final class ClipPicture: Picture {
  let key: String
  let isOpaque: Bool
  let isVector = false
  let isFleeting = true
  let finestLevel = 0
  private let region: Rect
  private let wholeFrame: () throws -> Bitmap

  init(_ info: AssetInfo, frame: Int, region: Rect, wholeFrame: @escaping () throws -> Bitmap) {
    key = "\(info.stamp)#\(frame)@\(region.origin.x),\(region.origin.y),\(region.size.x),\(region.size.y)"
    isOpaque = info.isOpaque
    self.region = region
    self.wholeFrame = wholeFrame
  }

  var size: SIMD2<Double> { region.size }

  func decodedLevel(for level: Int) -> Int { 0 }

  func decode(level: Int) throws -> Bitmap {
    let whole = try wholeFrame()
    let corner = SIMD2<Int>(region.origin)
    let extent = SIMD2<Int>(region.size)
    if corner == .zero, extent == [whole.width, whole.height] { return whole }
    let part = Bitmap(width: extent.x, height: extent.y)
    whole.soften(into: part, from: corner, weights: .zero)
    return part
  }
}
