import FlipProtocol
import FlipScene
import FlipWire

/// Finds out what a clip or a sound holds. Its problems and warnings go on from the asset's name.
package enum MediaFile {
  private static let clipFormats = "MP4, MOV, WebM, Matroska, or an animated GIF or WebP"
  private static let soundFormats = "MP3, M4A, AAC, WAV, AIFF, FLAC, Ogg, Opus, or a clip"
  /// About what H.264 takes for a pixel, and on top of that for a byte of the file.
  private static let decodingSeconds = (pixel: 1.5e-9, byte: 1.5e-7)
  /// A sound may be this much shorter than its header says before that is worth a warning.
  private static let mostMissingSeconds = 0.5

  /// `isThorough` also has its first and last frames decoded.
  package static func clip(_ file: AssetFile, limits: Limits, isThorough: Bool) throws -> AssetInfo {
    try Container.check(file)
    var info =
      if let format = imageFormat(of: file) {
        try AnimationDecoder.info(of: file, as: format, limits: limits)
      } else {
        try video(file, limits: limits)
      }
    let pixels = info.size.x * info.size.y * Double(info.media?.frames?.count ?? 0)
    let bytes = Double(try file.descriptor.status().size)
    info.media?.decodingSeconds = pixels * decodingSeconds.pixel + bytes * decodingSeconds.byte
    if isThorough, let clip = Clip(info, open: { file }) {
      let decoder = clip.decoder(threads: 1)
      for index in Set([0, clip.frames.count - 1]).sorted() { _ = try decoder.frame(index, reusing: nil) }
    }
    return info
  }

  package static func sound(_ file: AssetFile) throws -> AssetInfo {
    try Container.check(file)
    if imageFormat(of: file) != nil { throw Problem(.badInput, "is a picture, and has no sound; use \(soundFormats)") }
    let report = try report(on: file, as: "sound", formats: soundFormats)
    guard let stream = report.stream(ofType: "audio") else {
      throw Problem(.badInput, "has no sound; name a file that has, or take it out of \"audio\"")
    }
    guard let sound = SoundStream(stream), let seconds = stream.soundSeconds(in: report.container) else {
      throw Problem(.badInput, "has sound that ffmpeg cannot decode; save it as AAC, MP3 or WAV")
    }
    var info = AssetInfo(stamp: file.stamp)
    info.media = MediaInfo(seconds: seconds)
    info.media?.sound = sound
    let stated = Double(stream.integer("duration_ts") ?? 0) * (stream.ratio("time_base") ?? 0)
    if !report.hasGuessedDurations, report.container != "ogg", stated - seconds > mostMissingSeconds {
      info.warnings = ["is cut off, and ends after \(Seconds(seconds)) of its \(Seconds(stated))"]
    } else if try Container.isCutWAV(file) {
      info.warnings = ["is cut off, and ends after \(Seconds(seconds))"]
    }
    return info
  }

  /// Nil for a file that is no picture.
  private static func imageFormat(of file: AssetFile) -> ImageFormat? { try? ImageFormat(of: file) }

  private static func report(on file: AssetFile, as kind: String, formats: String) throws -> ProbeReport {
    for program in FFmpeg.Program.allCases { try FFmpeg.path(of: program) }
    return try ProbeReport(of: file) { complaint in
      Problem(.badInput, "is cut off, or is not a \(kind) that flipd reads (\(complaint)); use \(formats)")
    }
  }

  private static func video(_ file: AssetFile, limits: Limits) throws -> AssetInfo {
    let report = try report(on: file, as: "clip", formats: clipFormats)
    guard let stream = report.stream(ofType: "video") else {
      throw Problem(.badInput, "has no picture; if it is a sound, put it in the job's \"audio\"")
    }
    guard ["mov", "matroska"].contains(report.container) else {
      throw Problem(.badInput, "is not a clip that flipd reads; use \(clipFormats)")
    }
    let look = try PictureLook(of: stream, limits: limits)
    guard let (frames, seconds) = stream.frameTimes() else {
      throw Problem(.badInput, "does not say when its frames show; save it again")
    }
    var media = MediaInfo(seconds: seconds)
    media.frames = frames
    media.picture = look.picture
    media.sound = report.stream(ofType: "audio").flatMap(SoundStream.init)
    var info = AssetInfo(stamp: file.stamp)
    info.size = SIMD2(look.picture.uprightSize)
    info.isOpaque = !look.hasAlpha
    info.warnings = look.warnings
    info.media = media
    return info
  }
}

extension SoundStream {
  /// Nil for a codec that ffmpeg does not know.
  fileprivate init?(_ stream: ProbeReport.Stream) {
    guard stream.text("codec_name") != nil, let channels = stream.integer("channels"), channels > 0 else { return nil }
    self.init(index: stream.integer("index") ?? 0, isMono: channels == 1)
  }
}
