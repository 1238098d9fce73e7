import FlipScene

/// What a worker found in a clip or a sound.
package struct MediaInfo: Codable, Hashable, Sendable {
  /// How long it plays. It is finite and above 0.
  package var seconds: Double
  /// Nil for a sound.
  package var frames: FrameTimes?
  /// Nil for a sound, and for an animated GIF or WebP.
  package var picture: PictureStream?
  /// Nil for a silent clip.
  package var sound: SoundStream?
  /// A guess at the processor time that decoding all of its frames takes.
  package var decodingSeconds = 0.0
  /// A clip's short tags, by their names in lower case: the container's as in `creation_time`, and each stream's after
  /// its place in the file, as in `0:handler_name`.
  package var tags: [String: String] = [:]

  package init(seconds: Double) { self.seconds = seconds }

  /// The time at which it begins, in the seconds of the file's stamps.
  package var origin: Double {
    guard let frames else { return max(sound?.start ?? 0, 0) }
    return Double(frames.stamps[0]) * frames.secondsPerStamp - frames.lead
  }

  package var recording: Recording { Recording(seconds: seconds, hasSound: sound != nil) }
}

/// When each of a clip's frames starts to show.
package struct FrameTimes: Codable, Hashable, Sendable {
  /// As the file has them, in rising order. There is at least one.
  package let stamps: [Int]
  package let secondsPerStamp: Double
  /// The constant rate that the stamps are roundings of, if they are. A frame then starts at its exact time.
  package var exactRate: Double?
  /// How much sooner than its stamp a frame may have been meant to start.
  package var rounding = 0.0
  /// For how many seconds the clip's sound plays before its first frame starts. That frame shows meanwhile.
  package var lead = 0.0

  package init(stamps: [Int], secondsPerStamp: Double) {
    self.stamps = stamps
    self.secondsPerStamp = secondsPerStamp
  }

  package var count: Int { stamps.count }

  /// In the clip's seconds.
  package func start(of index: Int) -> Double {
    let stamped = Double(stamps[index] - stamps[0]) * secondsPerStamp
    return lead + (exactRate.map { (stamped * $0).rounded() / $0 } ?? stamped)
  }

  /// The frame that shows at a time: the last one that has started.
  package func index(at time: Double) -> Int { lastIndex { start(of: $0) - rounding <= time } }

  /// The frame whose stamp is nearest to this one.
  package func index(nearest stamp: Int) -> Int {
    let earlier = lastIndex { stamps[$0] <= stamp }
    guard earlier + 1 < count, stamp > stamps[earlier] else { return earlier }
    return stamp - stamps[earlier] <= stamps[earlier + 1] - stamp ? earlier : earlier + 1
  }

  /// The last frame that has begun, or else the first.
  private func lastIndex(where hasBegun: (Int) -> Bool) -> Int {
    var shown = 0
    var tooLate = count
    while tooLate - shown > 1 {
      let middle = (shown + tooLate) / 2
      if hasBegun(middle) { shown = middle } else { tooLate = middle }
    }
    return shown
  }
}

/// How ffmpeg gets a clip's frames out of its file.
package struct PictureStream: Codable, Hashable, Sendable {
  /// The weights with which luma was made, by the names of ffmpeg's `scale` filter.
  package enum Matrix: String, Codable, Sendable { case bt601, bt709, bt2020, smpte240m, fcc }

  /// The form in which frames come out, by ffmpeg's names.
  package enum PixelFormat: String, Codable, Sendable {
    /// Planes just as most clips have them. The second is for those that ffmpeg knows to be of full range.
    case yuv420p, yuvj420p
    case rgba
    /// For colours that are not sRGB's. The planes are what phones record, and are by far the quickest.
    case yuv420p10le, rgb48le, rgba64le
  }

  /// ffmpeg's own decoders of VP8 and VP9 leave alpha out.
  package enum AlphaDecoder: String, Codable, Sendable {
    case vp8 = "libvpx"
    case vp9 = "libvpx-vp9"
  }

  /// Which frames are made of two fields from different instants.
  package enum Interlacing: String, Codable, Sendable {
    /// Those that the decoder marks, which may be none.
    case marked
    case all
  }

  /// Its place among the file's streams.
  package var index = 0
  /// How much of the file ffmpeg has to read to know all of its streams. Nil when its own bounds will do.
  package var analysedBytes: Int?
  /// The stamps at which decoding can start, in rising order.
  package var keyStamps: [Int] = []
  /// How many seconds before a keyframe a seek has to aim. Nil where the file's index leads straight to it.
  package var seekingLead: Double?
  /// How many of the last frames have no stamp in the file, so that ffmpeg makes theirs up.
  package var unstampedTail = 0
  /// Nil for a clip whose frames are all whole.
  package var interlacing: Interlacing?
  /// In square pixels, before it is turned upright.
  package var size = SIMD2<Int>.one
  /// What turns it upright, in this order.
  package var swapsAxes = false
  package var flipsAcross = false
  package var flipsDown = false
  package var pixelFormat = PixelFormat.rgba
  package var hasAlpha = false
  package var matrix = Matrix.bt709
  package var isFullRange = false
  /// Whether a chroma sample lies on the left one of its two pixels, and not between them.
  package var hasChromaOnLeft = false
  /// By the codes of ITU-T H.273, in which 1 is BT.709.
  package var primariesCode = 1
  package var transferCode = 1
  package var alphaDecoder: AlphaDecoder?

  package init() {}

  package var uprightSize: SIMD2<Int> { swapsAxes ? [size.y, size.x] : size }
}

/// How ffmpeg gets the sound out of a file.
package struct SoundStream: Codable, Hashable, Sendable {
  /// Its place among the file's streams.
  package let index: Int
  /// The time of its first sample, in the seconds of the file's stamps.
  package let start: Double
  /// Whether it is several sounds in a row, whose stamps each start anew.
  package var isChained = false
  /// Whether a seek is sure to land at or just before the time that it asks for.
  package var canSeek = false
  /// As for a picture.
  package var analysedBytes: Int?
  /// False for a codec that ffmpeg has no decoder for.
  package var isDecodable = true
  /// Whether its stamps count its samples. Others come from a clock, which may drift or jitter.
  package var hasExactStamps = false
  /// Whether its packets show signs of damage, even before they are decoded.
  package var isSuspect = false

  package init(index: Int, start: Double) {
    self.index = index
    self.start = start
  }
}

extension JobSetup {
  /// Whether the job has a clip or a sound.
  package var hasMedia: Bool { assets.contains { $0.media != nil } }
  package var hasClips: Bool { assets.contains { $0.media?.frames != nil } }

  package var hasPages: Bool { assets.contains { $0.pages != nil } }

  /// What was found in the clips, sounds and books' pages of the job that this is the setup of.
  package func recordings(of job: Job) -> Recordings {
    let hasBooks = job.hasBooks
    guard hasMedia || hasBooks else { return [:] }
    var recordings = Recordings()
    for (use, info) in zip(job.assets, assets) {
      recordings[use.asset] = info.media?.recording
      guard hasBooks, use.asset.kind == .image else { continue }
      recordings[use.asset] = Recording(pageSizes: info.pages?.sizes ?? [info.size], of: info.pages?.count ?? 1)
    }
    return recordings
  }
}
