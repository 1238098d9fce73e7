import FlipWire

@testable import FlipPresets

extension Slideshow.Slide {
  init(_ path: String = "a.jpg", size: SIMD2<Double> = [400, 300], hold: Double? = nil, taken: TimeTaken? = nil) {
    self.init(path: path, facts: SlideFacts(size: size), hold: hold, taken: taken)
  }

  static func photo(_ path: String, at time: String? = nil, identifier: String? = nil, hasMotion: Bool = false) -> Self
  {
    var slide = Self(path)
    slide.facts.photo.timesTaken = time.map { [$0] } ?? []
    slide.facts.photo.contentIdentifier = identifier
    slide.facts.photo.hasMotion = hasMotion
    return slide
  }

  static func clip(_ seconds: Double, isAnimation: Bool = false, hold: Double? = nil) -> Self {
    var slide = Self("a.mp4", hold: hold)
    slide.facts.clip = SlideFacts.Clip(seconds: seconds, hasSound: !isAnimation, isAnimation: isAnimation)
    return slide
  }

  static func clip(_ path: String, seconds: Double = 3, _ tags: [String: String] = [:]) -> Self {
    var slide = clip(seconds)
    slide.path = path
    slide.facts.clip?.tags = tags
    return slide
  }
}

/// The names of Apple's tags in a clip.
enum AppleTag {
  static let identifier = "com.apple.quicktime.content.identifier"
  static let date = "com.apple.quicktime.creationdate"
}
