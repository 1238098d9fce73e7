import FlipJSON

extension Field {
  private static let playingRates = 0.01...100
  private static let volumes = 0.0...100

  func video() -> Video? {
    guard let path = mediaPath(among: Keys.video) else { return nil }
    var video = Video(path: path)
    video.start = self["start"]?.number() ?? video.start
    video.trim = self["trim"]?.trim()
    video.rate = self["rate"]?.number(in: Self.playingRates) ?? video.rate
    video.loop = self["loop"]?.bool() ?? video.loop
    video.volume = self["volume"]?.number(in: Self.volumes) ?? video.volume
    return video
  }

  /// One sound, or a list of them.
  func sounds() -> [Audio]? {
    guard json.items != nil else { return sound().map { [$0] } }
    var previous: Audio?
    return list(of: "sounds") { field in
      let sound = field.sound()
      if previous?.loop == true, sound?.followsPrevious == true {
        field["start"]?.report("the sound before this one loops, so it never ends", remedy: "take out its \"loop\"")
      }
      previous = sound
      return sound
    }
  }

  private func sound() -> Audio? {
    guard let path = mediaPath(among: Keys.audio) else { return nil }
    var audio = Audio(path: path)
    audio.followsPrevious = self["start"]?.json.text == Animation.then
    if !audio.followsPrevious { audio.start = self["start"]?.start() ?? audio.start }
    audio.trim = self["trim"]?.trim()
    audio.loop = self["loop"]?.bool() ?? audio.loop
    audio.volume = self["volume"]?.number(in: Self.volumes) ?? audio.volume
    audio.fadeIn = self["fadeIn"]?.nonNegative() ?? audio.fadeIn
    audio.fadeOut = self["fadeOut"]?.nonNegative() ?? audio.fadeOut
    audio.duck = self["duck"]?.number(in: 0...1) ?? audio.duck
    return audio
  }

  /// The path that stands alone, or in an object of these keys.
  private func mediaPath(among keys: [String]) -> String? {
    if json.text != nil { return fileName() }
    guard json.members != nil else { return expected("a path or an object") }
    guard isObject(of: keys) else { return nil }
    guard let path = self["path"] else { return fail("the key \"path\" is missing; add the file's path") }
    return path.fileName()
  }

  private func trim() -> ClosedRange<Double>? {
    guard let ends = pair("[from, to]", each: { $0.nonNegative() }) else { return nil }
    return ends.x < ends.y ? ends.x...ends.y : fail("a trim is [from, to] in seconds, so it must end after it starts")
  }
}
