/// New samples for one of a job's drags.
package struct Gesture: Codable, Sendable {
  /// The JSON pointer of the animation.
  package let animation: String
  /// As in `Drag`.
  package let samples: [SIMD2<Double>]

  package init(animation: String, samples: [SIMD2<Double>]) {
    self.animation = animation
    self.samples = samples
  }

  /// Whether a job could have these samples.
  fileprivate var isValid: Bool {
    let times = [0] + samples.map(\.x)
    return samples.count >= 2 && zip(times, times.dropFirst()).allSatisfy { $0 <= $1 }
  }
}

extension Job {
  /// Longer than anyone holds a finger down.
  private static let waitingSeconds = 1e6

  /// The job while a person performs one of its drags. Nil when it has no such drag, or the samples are wrong.
  ///
  /// The face's animations that were to follow the drag are put off, since a slow hand would lose the layer to them.
  /// A drag that started before the job starts at 0.
  package func performing(_ gesture: Gesture) -> Job? {
    guard gesture.isValid else { return nil }
    var job = self
    var isFound = false
    job.changeFaces { face, place in
      let own = face.animations.indices.first { place.pointer(ofAnimation: $0) == gesture.animation }
      guard let own, face.animations[own].drag != nil else { return }
      isFound = true
      let clocks = face.animations.clocks(offset: place.offset, tolerance: Seconds.slack / rate)
      for (index, clock) in clocks.enumerated() {
        var start = clock.start
        if index == own {
          start = max(start, 0)
        } else if start > clocks[own].start, clocks[own].hasEnded(at: start) {
          start += Self.waitingSeconds
        }
        face.animations[index].followsPrevious = false
        face.animations[index].delay = nil
        face.animations[index].start = start - place.offset
      }
      face.animations[own].drag?.samples = gesture.samples
    }
    return isFound ? job : nil
  }
}
