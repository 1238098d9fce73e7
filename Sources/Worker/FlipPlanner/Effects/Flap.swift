import FlipScene

// The transition of a split-flap display: two halves that rest, and one that falls from the one onto the other.
extension LayerComposer {
  /// How dark the flap's shadow gets, and how much of the lower half it reaches over as the flap starts and as it lands.
  private static let flapShadow = (darkness: 0.55, firstReach: 0.15, lastReach: 1.6)
  /// What the flap may not hide of a resting half fades within this share of the turn, so that it does not pop.
  private static let flapFadeShare = 0.12
  private static let nearlyOpaqueFace = 0.98

  func flap(_ change: PosedChange) throws -> [Drawing] {
    guard let flap = change.flap else { return [] }
    let progress = change.progress.clamped(from: 0, to: 1)
    let old = try drawings(of: change.from)
    let new = try drawings(of: change.to)
    let isOldOpaque = edgeAlpha(of: old) == 1
    let hinge = stage.lineBelow(layer.size.y / 2)
    var upper = new.cut(by: -hinge, isFarPart: true)
    var lower = old.lit(by: shadow(of: flap), isOpaque: isOldOpaque).cut(by: hinge)
    if !isOldOpaque || spillsOver(change.to) { upper = upper.faded(to: min(progress / Self.flapFadeShare, 1)) }
    if edgeAlpha(of: new) < 1 || spillsOver(change.from) {
      lower = lower.faded(to: min((1 - progress) / Self.flapFadeShare, 1))
    }

    guard var plane = stage.entering(flap.matrix) else { return upper + lower }
    plane.brightness *= flap.brightness
    plane.seams = []
    // A clear flap hides what is behind it too, or two letters would lie over each other.
    if edgeAlpha(of: []) < Self.nearlyOpaqueFace {
      if flap.showsNewFace {
        lower = lower.cut(by: plane.lineBelow(layer.size.y))
      } else {
        upper = upper.cut(by: -plane.lineBelow(0))
      }
    }
    let face = try on(plane).drawings(of: flap.showsNewFace ? change.to : change.from)
    let below = plane.lineBelow(layer.size.y / 2)
    return upper + lower + face.cut(by: flap.showsNewFace ? below : -below)
  }

  private func spillsOver(_ face: PosedFace) -> Bool { !layer.clips && !face.clips && !face.sublayers.isEmpty }

  /// It falls from the hinge on the lower half, and is gone at both ends of the turn.
  private func shadow(of flap: PosedFlap) -> [Drawing] {
    let shadow = Self.flapShadow
    let fallen = (1 - flap.cosine) / 2
    let reach = shadow.firstReach + (shadow.lastReach - shadow.firstReach) * fallen
    // In whole levels, many flaps and many frames share one ramp.
    let darkness = (shadow.darkness * flap.sine.squareRoot()).roundedToByteStep
    let gradient = PosedGradient(from: [0, 0.5], to: [0, 0.5 + reach / 2], colors: [[0, 0, 0, darkness], .zero])
    return stage.drawing(.effect(GradientFill(gradient: gradient)), outline)
  }
}

extension Stage {
  /// The line on the screen that is positive where the plane's y is above this.
  fileprivate func lineBelow(_ y: Double) -> ScreenLine { toLocal.pullBack(Line(0, 1, -y)) }
}
