import FlipProtocol
import FlipScene

/// What `flip` and `pan` ask about a file that may be a picture, a clip or neither.
package struct SlideProbe: Codable, Sendable {
  package var location: Location
  /// Whether its name ends as a clip's does. It is then tried as one, whatever it starts with.
  package var isNamedAsClip = false
  package var wantsSubject = false
  package var wantsFaces = false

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
    /// Frames a second, on average.
    package var frameRate = 0.0
    /// As `MediaInfo` has them.
    package var tags: [String: String] = [:]

    package init(seconds: Double, hasSound: Bool, isAnimation: Bool) {
      self.seconds = seconds
      self.hasSound = hasSound
      self.isAnimation = isAnimation
    }
  }

  /// What a picture records of itself. Times are as in `2024:07:31 18:05:09.25 +02:00`, and may be nonsense.
  package struct Photo: Codable, Sendable {
    /// When it was taken, with the most trustworthy record first.
    package var timesTaken: [String] = []
    package var timeWritten: String?
    /// An iPhone gives a Live Photo and its clip the same identifier.
    package var contentIdentifier: String?
    /// Whether it says that it is a motion photo.
    package var hasMotion = false

    package init() {}
  }

  /// What a picture with transparency has where it is not clear.
  package enum Ink: Codable, Sendable { case dark, light }

  /// A face, from about its brows to its chin, in 0…1 of the upright picture.
  package struct FaceBox: Codable, Sendable {
    package var origin: SIMD2<Double>
    package var size: SIMD2<Double>
    /// Set for one that the detector only suspects, as it does a face that is turned away or partly hidden.
    package var isDoubtful: Bool

    package init(origin: SIMD2<Double>, size: SIMD2<Double>, isDoubtful: Bool = false) {
      self.origin = origin
      self.size = size
      self.isDoubtful = isDoubtful
    }
  }

  /// Upright, in pixels.
  package var size: SIMD2<Double>
  /// The point that draws the eye, in 0…1 of the upright picture.
  package var subject: SIMD2<Double>?
  package var faces: [FaceBox] = []
  /// Whether it is an SVG.
  package var isDrawing = false
  /// Nil unless some of it is clear.
  package var ink: Ink?
  package var photo = Photo()
  package var clip: Clip?

  package init(size: SIMD2<Double>) { self.size = size }
}
