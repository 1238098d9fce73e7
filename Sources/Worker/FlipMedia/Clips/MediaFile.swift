import FlipProtocol
import FlipScene
import FlipWire

/// Finds out what a clip or a sound holds. Each of its problems and warnings is the rest of a sentence that starts with
/// the asset's name.
package enum MediaFile {
  static let clipFormats = "MP4, MOV, WebM, Matroska, MTS, AVI, MPG, WMV, or an animated GIF or WebP"
  private static let soundFormats = "MP3, M4A, AAC, WAV, AIFF, CAF, FLAC, Ogg, Opus, WMA, AC-3, AMR, or a clip"
  /// About the seconds that decoding H.264 takes for each pixel, and on top of that for each byte of the file.
  private static let decodingSeconds = (pixel: 1.5e-9, byte: 1.5e-7)
  /// The containers whose headers count the samples. In others, a stream's duration may be that of the whole file.
  private static let countingContainers = ["mp3", "flac", "aiff"]
  /// Sound comes in whole packets, so it nearly always sticks out a little past the picture, by less than this.
  private static let overhangSeconds = 0.1

  private static let likelyDamage = "seems to be damaged, and a part of it may be left out; copy or save it again"

  /// `isThorough` also has its first and last frames decoded.
  package static func clip(_ file: AssetFile, limits: Limits, isThorough: Bool) throws -> AssetInfo {
    try ContainerCheck.check(file)
    if try ContainerCheck.endsWithinItsData(file) { throw Problem.cutOff }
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
    try ContainerCheck.check(file)
    if try imageFormat(of: file) != nil {
      throw Problem(.badInput, "is a picture, and has no sound; use \(soundFormats)")
    }
    let report = try report(on: file, as: "sound", formats: soundFormats)
    guard let stream = report.stream(ofType: "audio") else {
      throw Problem(.badInput, "has no sound; name a file that has, or take it out of \"audio\"")
    }
    guard stream.isDecodable, let seconds = stream.soundSeconds else { throw Problem.undecodableSound }
    var info = AssetInfo(stamp: file.stamp)
    info.media = MediaInfo(seconds: seconds)
    info.media?.sound = SoundStream(stream, in: report)
    let stated = Double(stream.integer("duration_ts") ?? 0) * (stream.tick ?? 0)
    let isCounted = !report.hasGuessedDurations && countingContainers.contains(report.container)
    if isCounted, stated - seconds > LostDataCheck.mostMissingSeconds {
      // Junk in place of frames makes a sound shorter too.
      let cutOff = "is cut off, and ends after \(Seconds(seconds)) of its \(Seconds(stated))"
      info.warnings = [info.media?.sound?.isSuspect == true ? likelyDamage : cutOff]
    } else if try ContainerCheck.endsWithinItsData(file) {
      info.warnings = ["is cut off, and ends after \(Seconds(seconds))"]
    }
    info.warnings += try warnings(of: file, report)
    return info
  }

  /// Nil for a file that is no picture. Any XML begins as an SVG may, so that format takes a closer look.
  private static func imageFormat(of file: AssetFile) throws -> ImageFormat? {
    let format = try? ImageFormat(of: file)
    if format == .svg, let text = try ContainerCheck.text(of: file), !text.mentions("svg") { return nil }
    return format
  }

  private static func report(on file: AssetFile, as kind: String, formats: String) throws -> FFprobeReport {
    for program in FFmpeg.Program.allCases { try FFmpeg.path(of: program) }
    let isText = try ContainerCheck.text(of: file) != nil
    let report = try FFprobeReport(of: file) { complaint in
      let cause =
        isText
        ? "is text, perhaps a playlist, and is not a \(kind) that flipd reads"
        : "is not a \(kind) that flipd reads (\(complaint))"
      return Problem(.badInput, "\(cause); use \(formats)")
    }
    if report.hasShortPacket, try ContainerCheck.endOfMP4(file) == .beforeItsStatedEnd { throw Problem.cutOff }
    try LostDataCheck.check(file, report)
    return report
  }

  /// Warns of damage that is likely, but not so certain that the file is refused.
  private static func warnings(of file: AssetFile, _ report: FFprobeReport) throws -> [String] {
    if report.hasSkipped { return [likelyDamage] }
    return try ContainerCheck.endOfMP4(file) == .doubtful ? ["may be cut off after one of its fragments"] : []
  }

  private static func video(_ file: AssetFile, limits: Limits) throws -> AssetInfo {
    let report = try report(on: file, as: "clip", formats: clipFormats)
    guard let stream = report.stream(ofType: "video") else {
      throw Problem(.badInput, "has no picture; if it is a sound, put it in the job's \"audio\"")
    }
    guard FFmpeg.clipDemuxers.contains(report.container) else {
      throw Problem(.badInput, "is not a clip that flipd reads; use \(clipFormats)")
    }
    let format = try VideoFormat(of: stream, limits: limits)
    let sound = report.stream(ofType: "audio")
    let times = try VideoTiming(of: stream, beside: sound)
    var media = media(of: times, with: sound)
    media.picture = format.picture
    media.picture?.analysedBytes = report.analysedBytes
    media.picture?.keyStamps = times.keyStamps
    media.picture?.seekingLead = times.seekingLead
    media.picture?.unstampedTail = times.unstampedTail
    media.sound = sound.map { SoundStream($0, in: report) }
    media.tags = report.tags
    var info = AssetInfo(stamp: file.stamp)
    info.size = SIMD2(format.picture.uprightSize)
    info.isOpaque = !format.picture.hasAlpha
    info.warnings = try format.warnings + warnings(of: file, report)
    info.media = media
    return info
  }

  /// A clip lasts from the start of its earlier stream to the end of its later one.
  private static func media(of picture: VideoTiming, with sound: FFprobeReport.Stream?) -> MediaInfo {
    var frames = picture.frames
    var seconds = picture.seconds
    if let start = sound?.soundStart.map({ max($0, 0) }), let length = sound?.soundSeconds {
      let firstFrame = Double(frames.stamps[0]) * frames.secondsPerStamp
      let end = start + length - firstFrame
      if end - seconds > overhangSeconds { seconds = end }
      if firstFrame - picture.delay - start > overhangSeconds { frames.lead = firstFrame - start }
    }
    var media = MediaInfo(seconds: frames.lead + seconds)
    media.frames = frames
    return media
  }
}
