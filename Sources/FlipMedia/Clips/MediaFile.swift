import FlipProtocol
import FlipScene
import FlipWire

/// Finds out what a clip or a sound holds. Its problems and warnings go on from the asset's name.
package enum MediaFile {
  private static let clipFormats = "MP4, MOV, WebM, Matroska, or an animated GIF or WebP"
  private static let soundFormats = "MP3, M4A, AAC, WAV, AIFF, CAF, FLAC, Ogg, Opus, or a clip"
  /// About what H.264 takes for a pixel, and on top of that for a byte of the file.
  private static let decodingSeconds = (pixel: 1.5e-9, byte: 1.5e-7)
  /// A sound may be this much shorter than its header says before that is worth a warning.
  private static let mostMissingSeconds = 0.5

  private static let likelyDamage = "seems to be damaged, and a part of it may be left out; copy or save it again"

  /// `isThorough` also has its first and last frames decoded.
  package static func clip(_ file: AssetFile, limits: Limits, isThorough: Bool) throws -> AssetInfo {
    try Container.check(file)
    var info =
      if let format = try imageFormat(of: file) {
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
    if try imageFormat(of: file) != nil {
      throw Problem(.badInput, "is a picture, and has no sound; use \(soundFormats)")
    }
    let report = try report(on: file, as: "sound", formats: soundFormats)
    guard let stream = report.stream(ofType: "audio") else {
      throw Problem(.badInput, "has no sound; name a file that has, or take it out of \"audio\"")
    }
    guard let sound = SoundStream(stream, in: report), let seconds = stream.soundSeconds(in: report.container) else {
      throw Problem(.badInput, "has sound that ffmpeg cannot decode; save it as AAC, MP3 or WAV")
    }
    var info = AssetInfo(stamp: file.stamp)
    info.media = MediaInfo(seconds: seconds)
    info.media?.sound = sound
    let stated = Double(stream.integer("duration_ts") ?? 0) * (stream.ratio("time_base") ?? 0)
    if !report.hasGuessedDurations, report.container != "ogg", stated - seconds > mostMissingSeconds {
      info.warnings = ["is cut off, and ends after \(Seconds(seconds)) of its \(Seconds(stated))"]
    } else if try Container.isCutSound(file) {
      info.warnings = ["is cut off, and ends after \(Seconds(seconds))"]
    }
    info.warnings += try warnings(of: file, report)
    return info
  }

  /// Nil for a file that is no picture. Any XML begins as an SVG may, so that format takes a closer look.
  private static func imageFormat(of file: AssetFile) throws -> ImageFormat? {
    let format = try? ImageFormat(of: file)
    if format == .svg, let text = try Container.text(of: file), !text.mentions("svg") { return nil }
    return format
  }

  private static func report(on file: AssetFile, as kind: String, formats: String) throws -> ProbeReport {
    for program in FFmpeg.Program.allCases { try FFmpeg.path(of: program) }
    let isText = try Container.text(of: file) != nil
    return try ProbeReport(of: file) { complaint in
      let cause =
        isText
        ? "is text, perhaps a playlist, and is not a \(kind) that flipd reads"
        : "is cut off, or is not a \(kind) that flipd reads (\(complaint))"
      return Problem(.badInput, "\(cause); use \(formats)")
    }
  }

  /// Of damage that is likely, but not so certain that the file is refused.
  private static func warnings(of file: AssetFile, _ report: ProbeReport) throws -> [String] {
    if report.hasSkipped { return [likelyDamage] }
    return try Container.endOfMP4(file) == .doubtful ? ["may be cut off after one of its fragments"] : []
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
    media.tags = report.tags
    media.sound = report.stream(ofType: "audio").flatMap { SoundStream($0, in: report) }
    var info = AssetInfo(stamp: file.stamp)
    info.size = SIMD2(look.picture.uprightSize)
    info.isOpaque = !look.hasAlpha
    info.warnings = try look.warnings + warnings(of: file, report)
    info.media = media
    return info
  }
}

extension SoundStream {
  /// A seek into a longer gap than this, or to a time this long before a picture's first keyframe, may land too late.
  private static let longestGapSeconds = 1.0

  /// Nil for a codec that ffmpeg does not know.
  fileprivate init?(_ stream: ProbeReport.Stream, in report: ProbeReport) {
    guard stream.text("codec_name") != nil, let channels = stream.integer("channels"), channels > 0 else { return nil }
    self.init(index: stream.integer("index") ?? 0, start: stream.soundStart ?? 0)
    isChained = stream.isChained(in: report.container)
    let longestStep = Double(stream.packets.longestStep) * (stream.ratio("time_base") ?? 0)
    let longestGap = max(longestStep, report.firstSeekableTime - start)
    canSeek = stream.packets.rewound == 0 && longestGap <= Self.longestGapSeconds
  }
}
