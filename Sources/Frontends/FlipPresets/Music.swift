import FlipProtocol
import FlipScene
import Posix

/// The songs of `--audio`, which follow each other.
struct Music {
  struct Song {
    let path: String
    let seconds: Double
  }

  /// In a folder, only these are songs, since it may hold a cover, a playlist or the show's own clips.
  private static let soundEndings: Set = [
    "mp3", "m4a", "m4b", "aac", "wav", "aif", "aiff", "caf", "flac", "ogg", "oga", "opus", "mka", "wma", "ac3", "amr",
  ]
  /// The music fades for so many seconds, or for this share of a show that is too short for that.
  private static let fadeSeconds = 2.0
  private static let greatestFadeShare = 0.25
  /// What is left of it under a clip: 14 dB less, under which speech is clear.
  private static let duck = 0.2
  /// A list that is too short is gone through again, up to this many songs in all. The last then repeats.
  private static let mostPlayed = 1000
  /// No further song starts for less than a millisecond.
  private static let timeSteps = 1e3

  var songs: [Song] = []

  var seconds: Double { songs.map(\.seconds).reduce(0, +) }

  /// The files that the values of `--audio` stand for. A folder's come in the order of their names.
  static func paths(of operands: [String]) throws -> [String] {
    try operands.map(SlideListing.jobPath).flatMap { path in
      guard SlideListing.isFolder(path) else { return [path] }
      let names = try SlideListing.names(in: path).filter { soundEndings.contains(FileNameParts($0).ending) }
      guard !names.isEmpty else {
        throw Problem(.badInput, "there are no sounds in \(Problem.quote(path: path))", remedy: "name the files")
      }
      return names.map { Path.resolve($0, in: path) }
    }
  }

  func sounds(lasting length: Double, underClips: Bool) -> [Audio] {
    guard !songs.isEmpty else { return [] }
    let fade = Slideshow.tidy(min(Self.fadeSeconds, length * Self.greatestFadeShare))
    let mostCount = songs.count == 1 ? 1 : max(Self.mostPlayed, songs.count)
    var sounds: [Audio] = []
    var filled = 0.0
    repeat {
      let song = songs[sounds.count % songs.count]
      var sound = Audio(path: song.path)
      sound.followsPrevious = !sounds.isEmpty
      if underClips { sound.duck = Self.duck }
      sounds.append(sound)
      filled += song.seconds
    } while Slideshow.tidy(length - filled, steps: Self.timeSteps) > 0 && sounds.count < mostCount
    sounds[sounds.count - 1].loop = true
    sounds[sounds.count - 1].fadeOut = fade
    return sounds
  }
}
