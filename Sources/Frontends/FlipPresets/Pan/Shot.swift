import FlipScene

/// How one slide of `pan` is fitted and moves. It becomes animations once the schedule has given it its time.
struct Shot {
  enum Move {
    case still
    /// All of the picture grows or shrinks.
    case scaling(from: Double, to: Double)
    /// An even move, for as long as any of the slide shows.
    case drift(from: Face.View, to: Face.View)
    /// A drift with no subject to go to. Each `turn` goes another way.
    case wandering(zoom: Double, turn: Int)
    /// From end to end while the slide rests, or around its subject if there is too little time for that.
    case sweep(from: Face.View, to: Face.View, subject: SIMD2<Double>)
    /// Through all of these while the slide rests, however little time there is.
    case tour([Face.View])
  }

  /// The most that a sweep or a tour moves in a second, in the frame's longer sides.
  private static let topSpeed = 0.5
  /// It starts and stops softly, and is at most so many times as fast as it is on average.
  private static let glide = (easing: Easing.bezier(0.2, 0, 0.8, 1), peak: 1.25)
  /// The same of `easeInOut`.
  private static let peakOfEaseInOut = 1.73
  /// A tour rests at each stop for so many seconds, and takes at least so many to reach the next.
  private static let rest = 0.6
  private static let shortestLeg = 1.5
  /// Half way along a straight path to a closer view, the frame would be tight enough to cut what both ends show.
  private static let closestStraightZoom = 1.15
  /// The fastest wandering, in frames' lengths a second.
  private static let wanderingSpeed = 0.17
  /// How much further its near end lies, as a share of the far one's size, so that an image that fits moves too.
  private static let extraWandering = 0.025
  /// Faces are more often above the middle than below it.
  private static let likelySubject = SIMD2(0.5, 0.42)
  /// Numbers are rounded to so many steps, for the people who read the job. Where a loop closes, they need more.
  private static let steps = (ofViews: 1e3, ofSeconds: 1e3, ofHolds: 10.0, ofClosing: 1e7)

  let fit: Slideshow.Fit
  let move: Move
  let geometry: ViewGeometry

  /// The hold in which it moves no faster than it should.
  var neededHold: Double {
    let seconds =
      switch move {
      case .still, .scaling, .drift, .wandering: 0.0
      case .sweep(let from, let to, _): self.seconds(from: from, to: to)
      case .tour(let views): legs(through: views).reduce(Double(views.count) * Self.rest, +)
      }
    return (seconds * Self.steps.ofHolds).rounded(.up) / Self.steps.ofHolds
  }

  /// Gives a face its view, or the animations of one appearance.
  func apply(to face: inout Face, _ cue: SlideAppearance) {
    switch move {
    case .still: break
    case .tour(let views): travel(&face, through: views, resting: Self.rest, cue)
    case .sweep(let from, let to, _) where cue.hold >= self.seconds(from: from, to: to):
      travel(&face, through: [from, to], resting: 0, cue)
    case .scaling, .drift, .wandering, .sweep:
      let arrival = cue.arrival.upperBound - cue.arrival.lowerBound
      var pace = Animation { pace in
        pace.start = cue.arrival.lowerBound < 0 ? cue.arrival.lowerBound : nil
        pace.duration = Slideshow.tidy(cue.end - cue.arrival.lowerBound)
        pace.easing = .linear
      }
      // The closing slide makes the first part of the move that the show opens in the middle of.
      let seconds = cue.closesLoop ? cue.hold + 2 * arrival : cue.end - cue.arrival.lowerBound
      setEnds(of: &pace, reach: Self.topSpeed * seconds, seconds: seconds)
      if cue.closesLoop { cut(&pace, at: seconds > 0 ? cue.end / seconds : 0) }
      face.animations = [pace]
    }
  }

  /// The same for the only slide of a loop, which moves one way and then back.
  func applyThereAndBack(to face: inout Face, seconds: Double) {
    let cue = SlideAppearance(index: 0, arrival: 0...0, hold: seconds, end: seconds)
    switch move {
    case .still: break
    case .tour(let views):
      travel(&face, through: views.count > 1 ? views + [views[0]] : views, resting: Self.rest, cue)
    case .scaling, .drift, .wandering, .sweep:
      var pace = Animation { pace in
        pace.duration = seconds / 2
        pace.repeatCount = 2
        pace.autoreverse = true
      }
      var peak = Self.peakOfEaseInOut
      if case .sweep = move { (pace.easing, peak) = Self.glide }
      setEnds(of: &pace, reach: Self.topSpeed * seconds / 2 / peak, seconds: seconds / 2)
      face.animations = [pace]
    }
  }

  /// How long a glide takes at the top speed.
  private func seconds(from: Face.View, to: Face.View) -> Double {
    ViewPath(from: from, to: to, .smooth, in: geometry).length / Self.topSpeed * Self.glide.peak
  }

  /// The seconds of each part of a tour.
  private func legs(through views: [Face.View]) -> [Double] {
    zip(views, views.dropFirst()).map { max(seconds(from: $0, to: $1), Self.shortestLeg) }
  }

  /// The legs and the rests share the hold in proportion, so the first and the last view show with no transition over them.
  private func travel(_ face: inout Face, through views: [Face.View], resting rest: Double, _ cue: SlideAppearance) {
    let views = views.map { Self.tidy($0) }
    guard views.count > 1, !cue.closesLoop else {
      face.view = views[0] == Face.View() ? nil : views[0]
      return
    }
    let legs = legs(through: views)
    let needed = legs.reduce(Double(views.count) * rest, +)
    func scaled(_ seconds: Double) -> Double {
      let exact = seconds / needed * cue.hold
      return Slideshow.tidy(exact * Self.steps.ofSeconds).rounded(.down) / Self.steps.ofSeconds
    }
    face.animations = legs.indices.map { index in
      Animation { leg in
        leg.followsPrevious = index > 0
        leg.start = index == 0 ? Slideshow.tidy(cue.arrival.upperBound + scaled(rest)) : nil
        leg.duration = scaled(legs[index])
        leg.hold = rest > 0 && index < legs.count - 1 ? scaled(rest) : nil
        leg.easing = Self.glide.easing
        leg.from = index == 0 ? Values { $0.view = views[0] } : nil
        leg.to = Values { $0.view = views[index + 1] }
      }
    }
  }

  /// `reach` is how far a sweep may go, in the frame's longer sides.
  private func setEnds(of pace: inout Animation, reach: Double, seconds: Double) {
    let ends: (from: Face.View, to: Face.View)
    switch move {
    case .still, .tour: return
    case .scaling(let from, let to):
      pace.from = Values { $0.scale = SIMD2(repeating: from) }
      pace.to = Values { $0.scale = SIMD2(repeating: to) }
      return
    case .drift(let from, let to): ends = (from, to)
    case .wandering(let zoom, let turn): ends = wandering(to: zoom, turn: turn, seconds: seconds)
    case .sweep(let from, let to, let subject): ends = stretch(from: from, to: to, around: subject, reach: reach)
    }
    pace.path = max(ends.from.zoom, ends.to.zoom) <= Self.closestStraightZoom ? .straight : nil
    pace.from = Values { $0.view = Self.tidy(ends.from) }
    pace.to = Values { $0.view = Self.tidy(ends.to) }
  }

  /// Ends an even move at a share of its way.
  private func cut(_ pace: inout Animation, at share: Double) {
    if let from = pace.from?.view, let to = pace.to?.view {
      let reached = ViewPath(from: from, to: to, pace.path ?? .smooth, in: geometry).view(at: share)
      pace.to?.view = Self.tidy(reached, steps: Self.steps.ofClosing)
    } else if let from = pace.from?.scale?.x, let to = pace.to?.scale?.x {
      pace.to?.scale = SIMD2(repeating: Slideshow.tidy(from + (to - from) * share, steps: Self.steps.ofClosing))
    }
  }

  /// As much of a sweep as `reach` allows, with the subject as near its middle as can be.
  private func stretch(from: Face.View, to: Face.View, around subject: SIMD2<Double>, reach: Double)
    -> (Face.View, Face.View)
  {
    let length = ViewPath(from: from, to: to, .smooth, in: geometry).length
    guard reach < length else { return (from, to) }
    let first = geometry.settled(from).center
    let last = geometry.settled(to).center
    let half = (last - first) * reach / length / 2
    let margin = pointwiseMax(half, -half)
    let middle = pointwiseMin(
      pointwiseMax(subject, pointwiseMin(first, last) + margin), pointwiseMax(first, last) - margin)
    return (Face.View(center: middle - half), Face.View(center: middle + half))
  }

  /// Slides take turns to zoom in and out, and drift along their spare length.
  private func wandering(to zoom: Double, turn: Int, seconds: Double) -> (Face.View, Face.View) {
    let window = geometry.window(at: 1)
    let travel = pointwiseMin(1 - window, window * Self.wanderingSpeed * seconds)
    let reach = (window + travel) / 2
    let middle = Self.likelySubject.clamped(lowerBound: reach, upperBound: pointwiseMax(1 - reach, reach))
    // The near end lies to the right for two slides, and then to the left for two.
    let sway = SIMD2(turn % 4 < 2 ? 1.0 : -1, -1)
    let far = Face.View(center: middle - sway * travel / 2)
    let near = Face.View(center: middle + sway * (travel / 2 + window * Self.extraWandering), zoom: zoom)
    return turn.isMultiple(of: 2) ? (far, near) : (near, far)
  }

  /// A view that a job may have, with short numbers.
  private static func tidy(_ view: Face.View, steps: Double = Shot.steps.ofViews) -> Face.View {
    let zoom = min(max(view.zoom, Face.View.zooms.lowerBound), Face.View.zooms.upperBound)
    // A close view needs more digits.
    let fineSteps = zoom < 2 ? steps : steps * steps
    let center = (view.center.clamped(lowerBound: .zero, upperBound: .one) * fineSteps).rounded(.toNearestOrEven)
    return Face.View(center: center / fineSteps, zoom: Slideshow.tidy(zoom, steps: steps))
  }
}
