import Posix

extension [Slideshow.Slide] {
  /// An edit goes by its original's name.
  func sortedByName() -> [Slideshow.Slide] { sortedNaturally { $0.originalPath ?? $0.path } }

  /// From the earliest to the latest, and by name within one instant. `fileTime` gives the seconds since 1970 of a slide
  /// whose time is not known.
  func sortedByDate(fileTime: (String) -> Double) -> [Slideshow.Slide] {
    let keyed = sortedByName().map { (time: $0.taken?.instant ?? fileTime($0.originalPath ?? $0.path), slide: $0) }
    return keyed.sorted { $0.time < $1.time }.map(\.slide)
  }
}
