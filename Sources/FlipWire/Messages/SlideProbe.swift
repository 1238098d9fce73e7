import FlipProtocol
import FlipScene

/// What `flip` and `pan` ask about a file that may be a picture, a clip or neither.
package struct SlideProbe: Codable, Sendable {
  package var location: Location
  /// Whether its name ends as a clip's does. It is then tried as one, whatever it starts with.
  package var isNamedAsClip = false
  /// Whether an animated GIF or WebP counts as a clip, and not as its first frame.
  package var playsAnimations = false
  package var wantsSubject = false
  package var wantsTime = false

  package init(location: Location) { self.location = location }
}

/// The answer to a `SlideProbe`. A problem's detail goes on from the file's name.
package enum SlideFinding: Codable, Sendable {
  case usable(SlideFacts)
  /// It opens as a picture, but cannot be drawn.
  case damaged(Problem)
  /// It opens neither as a picture nor as a clip.
  case unknown(Problem)
}

/// What a slideshow needs to know of a picture or a clip.
package struct SlideFacts: Codable, Sendable {
  /// What only a clip has.
  package struct Clip: Codable, Sendable {
    package var seconds: Double
    package var hasSound: Bool
    /// Whether it is a GIF or a WebP, which people expect to repeat.
    package var isAnimation: Bool

    package init(seconds: Double, hasSound: Bool, isAnimation: Bool) {
      self.seconds = seconds
      self.hasSound = hasSound
      self.isAnimation = isAnimation
    }
  }

  /// Upright, in pixels.
  package var size: SIMD2<Double>
  /// The point that draws the eye, in 0…1 of the upright picture.
  package var subject: SIMD2<Double>?
  package var taken: TimeTaken?
  package var clip: Clip?

  package init(size: SIMD2<Double>) { self.size = size }
}

/// When a photo or a clip was taken, by its own record.
package struct TimeTaken: Codable, Hashable, Sendable {
  /// How far the camera's clock was ahead of UTC, in seconds.
  package enum Zone: Codable, Hashable, Sendable {
    /// As the file says.
    case recorded(Double)
    /// As this machine's zone was at that time, since the file does not say.
    case assumed(Double)
    /// The file records UTC itself.
    case universal
  }

  /// What the camera's clock showed, in seconds since it showed the start of 1970.
  package var clock: Double
  package var zone: Zone

  package init(clock: Double, zone: Zone) {
    self.clock = clock
    self.zone = zone
  }
}
