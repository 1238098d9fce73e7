import FlipWire

@testable import flipd

extension Slideshow.Slide {
  init(_ path: String = "a.jpg", size: SIMD2<Double> = [400, 300], hold: Double? = nil, taken: TimeTaken? = nil) {
    self.init(path: path, facts: SlideFacts(size: size), hold: hold)
    facts.taken = taken
  }

  static func clip(_ seconds: Double, isAnimation: Bool = false, hold: Double? = nil) -> Self {
    var slide = Self("a.mp4", hold: hold)
    slide.facts.clip = SlideFacts.Clip(seconds: seconds, hasSound: !isAnimation, isAnimation: isAnimation)
    return slide
  }
}
