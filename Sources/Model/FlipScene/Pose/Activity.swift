/// What of a layer changes, now and ever. The planner goes by it to choose what to paint once and keep.
///
/// It follows from the job and the time alone, so a frame is painted the same way whichever frames came before.
package struct Activity: Sendable {
  /// For how many seconds in all the layer keeps moving in its parent's plane. It is 0 while the layer rests.
  package var movingSeconds = 0.0
  /// Whether one of the layer's own animations is running, or one of its shared space's.
  package var isAnimating = false
  /// Whether anything of the layer, or inside it, is changing now.
  package var isChanging = false
  /// Whether its size and its corners never change.
  package var hasStillOutline = true
  /// Whether those, and its border, shadow, filter and mask, never change.
  package var hasStillStyle = true
  /// Whether nothing of the layer, or inside it, ever changes.
  package var isStill = true

  mutating func include(_ face: PosedFace) {
    isChanging = isChanging || face.isGroundChanging || face.sublayers.contains(where: \.isChanging)
    isStill = isStill && face.hasStillGround && face.sublayers.allSatisfy(\.isStill)
  }

  mutating func include(mask: [PosedNode]) {
    let isMaskStill = mask.allSatisfy(\.isStill)
    isChanging = isChanging || mask.contains(where: \.isChanging)
    hasStillStyle = hasStillStyle && isMaskStill
    isStill = isStill && isMaskStill
  }
}

/// The stretches of time in which some animations run.
struct BusyTimes: Sendable {
  /// In order, and apart from each other.
  private var stretches: [ClosedRange<Double>] = []

  /// `schedule` is in the order of the starts.
  init(_ schedule: [ScheduledAnimation]) {
    for clock in schedule.lazy.map(\.clock) where clock.end > clock.start {
      if let last = stretches.last, clock.start <= last.upperBound {
        stretches[stretches.count - 1] = last.lowerBound...max(last.upperBound, clock.end)
      } else {
        stretches.append(clock.start...clock.end)
      }
    }
  }

  /// The length of the stretch that a time lies inside. It is 0 at a stretch's ends, and outside all.
  func seconds(around time: Double) -> Double {
    let begun = stretches.prefixCount { $0.lowerBound < time }
    guard begun > 0, time < stretches[begun - 1].upperBound else { return 0 }
    return stretches[begun - 1].upperBound - stretches[begun - 1].lowerBound
  }
}

extension Animation {
  /// Whether it moves its layer's faces in the parent's plane.
  var movesLayer: Bool {
    transition?.turns == true
      || sets { values in
        let keys = values.placement
        let turns = keys.rotateX != nil || keys.rotateY != nil || keys.rotateZ != nil
        let bends = keys.bend != nil || keys.bendAxis != nil
        return turns || bends || values.corners != nil || keys.position != nil || keys.translate != nil
          || keys.scale != nil || values.resizes
      }
  }

  /// Whether it changes what `Activity.hasStillOutline` stands for.
  var reshapesLayer: Bool { sets { $0.resizes || $0.cornerRadius != nil } }

  /// Whether it changes what `Activity.hasStillStyle` stands for.
  var restylesLayer: Bool {
    reshapesLayer || sets { $0.border != nil || $0.shadow != nil || $0.filter != nil || $0.reflection != nil }
  }

  /// Whether it changes the background, the gradient, the image or the text of its face.
  var repaintsFace: Bool {
    sets {
      $0.background != nil || $0.gradient != nil || $0.crop != nil || $0.focus != nil || $0.view != nil
        || $0.text != nil
    }
  }
}

extension Values {
  var resizes: Bool { placement.size != nil || placement.frame != nil }
}

extension PosedNode {
  /// Whether anything in it is changing now.
  package var isChanging: Bool {
    switch self {
    case .layer(let layer): layer.activity.isChanging
    case .space(let layers): layers.contains(where: \.activity.isChanging)
    }
  }

  /// Whether nothing in it ever changes.
  package var isStill: Bool {
    switch self {
    case .layer(let layer): layer.activity.isStill
    case .space(let layers): layers.allSatisfy(\.activity.isStill)
    }
  }
}
