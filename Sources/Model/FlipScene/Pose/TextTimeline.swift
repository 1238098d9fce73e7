/// Where one part of a revealed text lies in its face.
package struct TextPart: Sendable {
  /// Its advances by its font's height, about whose middle it turns.
  package var box: Rect
  /// Around all that it draws. Nil for a letter that is drawn with the one before it, as in a ligature.
  package var ink: Rect?

  package init(box: Rect, ink: Rect?) {
    self.box = box
    self.ink = ink
  }
}

/// Some of the parts of a text, or else its plate, on a face that is only as large as they are.
package struct TextSlice: Hashable, Sendable {
  /// The size of the face in which the whole text is set.
  package var box: SIMD2<Double>
  /// Where the slice's own face lies in that one.
  package var origin = SIMD2<Double>.zero
  /// Nil for the plate of the text's `box`.
  package var parts: Range<Int>?
}

/// Sets texts for posing, which has no fonts.
package protocol TextMeasurer: AnyObject, Sendable {
  /// The parts of a text that has a `reveal`, in reading order. Nil when it cannot be set.
  func parts(of text: Text, in box: SIMD2<Double>) -> [TextPart]?
}

/// A face's text over time: its `number`, and its `reveal`.
///
/// A text is set once, as a whole. While it is revealed, the parts that have arrived are one sublayer, so that no seam
/// shows between joined letters. Each other part is a sublayer of its own, and all share one timeline that is read at
/// another time for each. With no measurer, as outside a worker, the text is posed whole.
final class TextTimeline: Sendable {
  fileprivate struct Revealing {
    let times: ClosedRange<Double>
    let step: Double
    /// Of the first part.
    let clock: Clock
    let part: LayerTimeline
    let measurer: any TextMeasurer
  }

  private let text: Text
  /// Nil unless it counts.
  private let number: Track?
  /// An easing that overshoots stops at these, since a price must not show as more than it is.
  private let numberBounds: (least: Double, most: Double)
  private let revealing: Revealing?

  /// Nil for a face with no text.
  init?(_ face: Face, _ schedule: [ScheduledAnimation], _ setting: Timeline.Setting) {
    guard let text = face.countingText else { return nil }
    self.text = text
    let numbers = face.animatedNumbers + [text.number ?? 0]
    numberBounds = (numbers.min() ?? 0, numbers.max() ?? 0)
    number = text.widestNumber.map { _ in
      Track(Track.Rule(), own: [text.number ?? 0, 0, 0, 0], schedule) { $0.text?.number.map { [$0, 0, 0, 0] } }
    }
    guard let reveal = text.reveal, let measurer = setting.measurer else {
      revealing = nil
      return
    }
    let part = LayerTimeline(Layer { $0.animations = [reveal.animation] }, in: nil, setting) { _ in Parent(size: .one) }
    revealing = Revealing(
      times: reveal.times(for: text.atItsWidest ?? text, offset: setting.offset), step: reveal.step,
      clock: setting.schedule([reveal.animation])[0].clock, part: part, measurer: measurer)
  }

  var isRevealed: Bool { revealing != nil }

  /// The text with its number.
  func value(at time: Double) -> Text {
    var text = text
    // A number that is rounded as it shows makes equal texts, which are set only once.
    guard let number else { return text }
    let reached = min(max(number.value(at: time).x, numberBounds.least), numberBounds.most)
    text.number = reached.written(decimals: text.decimals).flatMap(Double.init)
    return text
  }

  /// Gives a face its text, or else the sublayers that stand in for it.
  func pose(on face: inout PosedFace, at time: Double, in size: SIMD2<Double>) {
    let text = value(at: time)
    guard let revealing, !revealing.clock.hasEnded(at: time - revealing.lateness),
      let parts = revealing.measurer.parts(of: text, in: size)
    else {
      face.text = text
      return
    }

    func slice(_ parts: Range<Int>?, in place: Rect, from origin: SIMD2<Double> = .zero) -> PosedLayer {
      var face = PosedFace(background: .zero, sublayers: [])
      face.text = text
      face.slice = TextSlice(box: size, origin: place.origin, parts: parts)
      return PosedLayer(plain: face, size: place.size, matrix: .translation(place.origin - origin))
    }
    func partTime(_ index: Int) -> Double { time - Double(index) * revealing.step }
    let whole = Rect(origin: .zero, size: size)
    var layers: [PosedLayer] = []
    if text.box != nil {
      var plate = slice(nil, in: whole)
      plate.opacity = revealing.clock.fraction(at: time)
      if plate.opacity > 0 { layers.append(plate) }
    }
    let arrived = Array(parts.indices).prefixCount { revealing.clock.hasEnded(at: partTime($0)) }
    if arrived > 0 { layers.append(slice(0..<arrived, in: whole)) }
    for index in parts.indices.dropFirst(arrived) {
      let box = parts[index].box
      guard var layer = revealing.part.pose(at: partTime(index), in: Parent(size: box.size))?.layers.first else {
        // All that have not started are as unseen as the first of them.
        if revealing.clock.hasStarted(at: partTime(index)) { continue }
        break
      }
      guard let ink = parts[index].ink else { continue }
      layer.matrix = .translation(box.origin) * layer.matrix
      layer.content = .face(
        PosedFace(background: .zero, sublayers: [.layer(slice(index..<index + 1, in: ink, from: box.origin))]))
      layers.append(layer)
    }
    for index in layers.indices {
      layers[index].isAnimated = true
      layers[index].activity.isStill = false
      layers[index].activity.isChanging = time > revealing.times.lowerBound
    }
    face.sublayers = layers.map(PosedNode.layer)
  }
}

extension TextTimeline.Revealing {
  /// How much later than the first part the last one is.
  fileprivate var lateness: Double { times.upperBound - clock.end }
}
