// Motion blur: chooses the instants that a frame averages, and the drawings that take part.
//
// Painting a whole frame for each instant would multiply its cost. So a few probes measure how far anything travels
// while the shutter is open, which sets the number of instants, and only the tiles in which they differ are averaged.
extension DisplayList {
  /// A frame of `size` pixels as the average over `shutter` seconds around `time`. `instant` lays out one moment.
  package init(at time: Double, shutter: Double, size: SIMD2<Int>, instant: (Double) throws -> DisplayList) rethrows {
    self = try instant(time)
    guard shutter > 0 else { return }
    func frame(atShare share: Double) throws -> Group {
      share == 0.5 ? group : try instant(time + (share - 0.5) * shutter).group
    }
    let steps = Tuning.motionProbeSteps
    let probes = try (0...steps).map { try frame(atShare: Double($0) / Double(steps)) }
    guard probes.contains(where: { $0 != group }) else { return }
    let travel = zip(probes, probes.dropFirst()).reduce(0) { $0 + $1.0.drawings.travel(to: $1.1.drawings) }
    let wanted = travel < Double(Tuning.motionSamples.upperBound) ? Int(travel) + 1 : .max
    let count = wanted.clamped(from: Tuning.motionSamples.lowerBound, to: Tuning.motionSamples.upperBound)
    let instants = try (0..<count).map { try frame(atShare: (Double($0) + 0.5) / Double(count)) }
    group.average(instants.sharingSlowBlurs(), in: PixelRect(size: size))
  }
}

extension Group {
  /// Makes this frame the average of others that differ from it in part.
  fileprivate mutating func average(_ instants: [Group], in area: PixelRect) {
    let moving = TileGrid(area: area, isDamaged: false)
    for instant in instants {
      if instant.base != base { moving.damage(area) }
      moving.damage(changesFrom: drawings, to: instant.drawings)
    }
    // Where only a small part of a group moves, painting that part of the whole frame is less work.
    let mostPixels = Double(moving.damagedPixelCount) * Tuning.mostMovingDrawingsArea
    if let movingDrawings = MovingDrawings(of: self, among: instants, in: area),
      Double(movingDrawings.grid.damagedPixelCount) <= mostPixels
    {
      let average = MotionAverage(
        instants: movingDrawings.instants, moving: movingDrawings.grid.parts, isWholeFrame: false)
      drawings.replaceSubrange(movingDrawings.places, with: average.animatedDrawing(in: movingDrawings.grid.damaged))
    } else {
      moving.spreadDamage(over: instants.flatMap(\.drawings) + drawings)
      let average = MotionAverage(instants: instants, moving: moving.parts, isWholeFrame: true)
      drawings += average.animatedDrawing(in: moving.damaged)
    }
  }
}

extension MotionAverage {
  fileprivate func animatedDrawing(in bounds: PixelRect) -> [Drawing] {
    bounds.isEmpty ? [] : [Drawing(kind: .effect(self), shape: Shape(bounds), bounds: bounds, isAnimated: true)]
  }
}

extension TileGrid {
  fileprivate var damagedPixelCount: Int { parts.reduce(0) { $0 + $1.pixelCount } }
}

/// The neighbouring drawings of a frame that move, when no still drawing lies between them.
///
/// Laying one picture over another is linear in each. So they can be averaged by themselves, and what lies under and over
/// them is painted once.
private struct MovingDrawings {
  let places: Range<Int>
  let instants: [Group]
  /// Its damage is all that they cover.
  let grid: TileGrid

  /// Nil when a still drawing lies among them, or one of them needs what lies under it.
  init?(of frame: Group, among all: [Group], in area: PixelRect) {
    guard all.allSatisfy({ $0.base == frame.base }) else { return nil }
    let under = all.map { zip(frame.drawings, $0.drawings).prefix { $0 == $1 }.count }.min() ?? 0
    let rest = frame.drawings.dropFirst(under).reversed()
    let over = all.map { zip(rest, $0.drawings.dropFirst(under).reversed()).prefix { $0 == $1 }.count }.min() ?? 0
    places = under..<frame.drawings.count - over
    instants = all.map { Group(drawings: Array($0.drawings.dropFirst(under).dropLast(over))) }
    // An overlay or a filter over the average would not be the average of what it does to each instant.
    let standsAlone = (all + [frame]).allSatisfy { instant in
      !instant.drawings.dropFirst(under).contains { $0.mixes || !$0.areasRead.isEmpty }
    }
    let still = instants.reduce(Set(frame.drawings[places])) { $0.isEmpty ? $0 : $0.intersection($1.drawings) }
    guard standsAlone, still.isEmpty else { return nil }
    grid = TileGrid(area: area, isDamaged: false)
    instants.flatMap(\.drawings).forEach(grid.damage(under:))
  }
}

extension [Group] {
  /// The same instants, in which a blur that moves little for its width is shared by several in a row, so that it is
  /// painted once for all of them.
  fileprivate func sharingSlowBlurs() -> [Group] {
    guard let first, allSatisfy({ $0.drawings.count == first.drawings.count }) else { return self }
    var held = self
    for place in first.drawings.indices where first.drawings[place].effect is FlatBlur {
      let blurs = map { [$0.drawings[place]] }
      let travel = zip(blurs, blurs.dropFirst()).reduce(0) { $0 + $1.0.travel(to: $1.1) }
      let wanted = (travel / Tuning.sharedBlurStep).rounded(.up)
      guard wanted < Double(count) else { continue }
      let steps = Swift.max(Int(wanted), 1)
      let instantsPerStep = Double(count) / Double(steps)
      for index in indices {
        // Each instant takes the blur from the middle of the step in which it lies.
        let step = ((Double(index) + 0.5) / instantsPerStep).rounded(.down)
        let middle = Int((step + 0.5) * instantsPerStep)
        held[index].drawings[place] = self[middle].drawings[place]
      }
    }
    return held
  }
}
