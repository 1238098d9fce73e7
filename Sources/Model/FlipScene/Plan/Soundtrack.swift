import FlipJSON

/// The sound of a video output.
package struct Soundtrack: Sendable {
  /// One sound, or the sound of one clip, as it is heard. Its times are on the job's clock.
  package struct Cue: Sendable {
    package let asset: Asset
    package let playhead: Playhead
    package let heard: Range<Double>
    let volume: Double
    /// Counted from the playhead's start.
    let fadeIn: Double
    let fadeOut: ClosedRange<Double>
    /// Set for a sound that sinks under clips.
    var ducking: Ducking?

    /// What its samples are multiplied by at a time at which it is heard.
    package func gain(at time: Double) -> Double {
      var gain = volume
      let sinceStart = max(time - playhead.start, 0)
      if sinceStart < fadeIn { gain *= sinceStart / fadeIn }
      let untilSilence = max(fadeOut.upperBound - time, 0)
      let falling = fadeOut.upperBound - fadeOut.lowerBound
      if untilSilence < falling { gain *= untilSilence / falling }
      return gain * (ducking?.gain(at: time) ?? 1)
    }
  }

  /// Opus has no other rate, and AAC takes it too.
  package static let sampleRate = 48_000
  /// The least kilobits a second at which each encoder still gives something to listen to.
  private static let leastKilobits = (aac: 16, opus: 8)
  /// The kilobits a second for each point of `quality`, and the fewest that quality alone leads to.
  private static let kilobitsByQuality = (aac: 2.4, opus: 1.6, least: 64)
  /// A day. The limit `frames` does not bound a sound, since a frame may last for any time.
  private static let longestSeconds = 86_400.0

  /// In the order in which they are first heard.
  package let cues: [Cue]
  /// The stretch of the job that the output shows.
  package let stretch: Range<Double>
  /// Kilobits a second.
  package internal(set) var kilobits: Int
  package let leastKilobits: Int

  /// Nil when the plan's output has no sound.
  init?(of job: Job, for plan: RenderPlan, recordings: Recordings) throws(Problem) {
    guard plan.layout == .video, let (stretch, jobEnd) = plan.frames.played else { return nil }
    let cues = job.cues(in: recordings, endingAt: jobEnd)
    guard !cues.isEmpty else { return nil }
    guard stretch.upperBound <= Self.longestSeconds else {
      let length = "the video ends at \(Seconds(stretch.upperBound)), but one with sound lasts at most a day"
      throw Problem(.invalidJob, length, remedy: "give a shorter \"duration\"", pointer: "/output")
    }
    let isAAC = plan.format.codec == .h264
    let scale = Self.kilobitsByQuality
    let heard = cues.filter { $0.heard.overlaps(stretch) }
    self.cues = heard.sorted { $0.heard.lowerBound < $1.heard.lowerBound }
    self.stretch = stretch
    kilobits = max(Int(Double(plan.quality) * (isAAC ? scale.aac : scale.opus)), scale.least)
    leastKilobits = isAAC ? Self.leastKilobits.aac : Self.leastKilobits.opus
  }
}

extension Soundtrack.Cue {
  fileprivate init(_ audio: Audio, seconds: Double, jobEnd: Double) {
    asset = Asset(.audio, audio.path)
    playhead = Playhead(audio, seconds: seconds)
    let end = min(playhead.end ?? jobEnd, jobEnd)
    heard = min(audio.start, end)..<end
    volume = audio.volume
    fadeIn = audio.fadeIn
    fadeOut = (end - audio.fadeOut)...end
  }

  /// A clip falls silent through the transition that replaces its face.
  fileprivate init(_ use: ClipUse, playhead: Playhead, jobEnd: Double) {
    let end = min(playhead.end ?? jobEnd, use.stay.leaving?.upperBound ?? jobEnd, jobEnd)
    asset = use.asset
    self.playhead = playhead
    heard = min(max(playhead.start, use.stay.arrival), end)..<end
    volume = use.video.volume
    fadeIn = 0
    fadeOut = use.stay.leaving ?? end...end
  }
}

extension Job {
  private static let mostSilentClips = 20

  fileprivate func cues(in recordings: Recordings, endingAt jobEnd: Double) -> [Soundtrack.Cue] {
    let loud = clipUses.filter { $0.video.volume > 0 && recordings[$0.asset]?.hasSound == true }
    let ofClips = loud.compactMap { use in
      use.playhead(in: recordings).map { Soundtrack.Cue(use, playhead: $0, jobEnd: jobEnd) }
    }
    let speech = Ducking.stretches(joining: ofClips.map(\.heard))
    let ofSounds = timedSounds(in: recordings).compactMap { sound -> Soundtrack.Cue? in
      guard let recording = recordings[Asset(.audio, sound.path)] else { return nil }
      var cue = Soundtrack.Cue(sound, seconds: recording.seconds, jobEnd: jobEnd)
      if sound.duck < 1 { cue.ducking = Ducking(share: sound.duck, stretches: speech) }
      return cue
    }
    return ofSounds + ofClips
  }

  /// The job's sounds, with a time in place of each `"then"`.
  private func timedSounds(in recordings: Recordings) -> [Audio] {
    var previousEnd = 0.0
    return audio.map { written in
      var sound = written
      if sound.followsPrevious { sound.start = previousEnd }
      let playhead = Playhead(sound, seconds: recordings[Asset(.audio, sound.path)]?.seconds ?? 0)
      previousEnd = sound.start + playhead.passSeconds
      return sound
    }
  }

  /// Refuses each `trim` that leaves nothing of its clip or sound.
  package func checkTrims(against recordings: Recordings) throws(Problem) {
    let clips = clipUses.map { (asset: $0.asset, trim: $0.video.trim, pointer: $0.pointer) }
    let sounds = audio.enumerated().map { index, sound in
      (asset: Asset(.audio, sound.path), trim: sound.trim, pointer: pointer(ofSound: index))
    }
    var mistakes: [Diagnostic] = []
    for (asset, trim, pointer) in clips + sounds {
      guard let from = trim?.lowerBound, let seconds = recordings[asset]?.seconds, from >= seconds else { continue }
      let message = "the trim starts at \(Seconds(from)), but \(asset.label) lasts \(Seconds(seconds))"
      mistakes.append(Diagnostic(.invalidJob, message, remedy: "start it sooner", pointer: pointer + "/trim"))
    }
    try Problem.check(mistakes)
  }

  /// Warns of sounds that the job asks for, and that none of these outputs will have.
  package func warningsOfUnheardSounds(in plans: [RenderPlan], recordings: Recordings) -> [Diagnostic] {
    let loud = clipUses.filter { $0.video.volume > 0 }
    let silent = loud.filter { recordings[$0.asset]?.hasSound == false }
    var warnings = silent.prefix(Self.mostSilentClips).map { use in
      let message = "\(use.asset.label) has no sound, so its volume does nothing"
      return Diagnostic.warning(.idleKey, message, pointer: use.pointer + "/volume")
    }
    if let jobEnd = plans.first(where: { $0.sound != nil })?.frames.played?.jobEnd {
      for (index, sound) in timedSounds(in: recordings).enumerated() where sound.start >= jobEnd {
        let times = "starts at \(Seconds(sound.start)), and the job ends at \(Seconds(jobEnd))"
        let remedy = "give a longer \"duration\""
        warnings.append(.warning(.idleKey, "the sound \(times)", remedy: remedy, pointer: pointer(ofSound: index)))
      }
    } else if !audio.isEmpty || loud.count > silent.count {
      let remedy = "only an mp4 or a webm does, and not with \"times\" or \"count\""
      warnings.append(.warning(.idleKey, "no output has sound", remedy: remedy))
    }
    return warnings
  }
}
