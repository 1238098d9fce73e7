import FlipJSON

/// What effects that lie inside one another add up to. Side by side their costs are added, but nested they multiply.
struct EffectNesting {
  /// Layers inside one another that are painted off the screen first.
  var depth = 0
  /// How often the innermost of them is painted for one instant.
  var paintings = 1.0
}

extension Job {
  /// The most instants that motion blur averages in a frame.
  package static let mostInstants = 32
}

extension Field {
  /// Reads a layer, and holds the effects in and on it to the limits `effectDepth` and `paintings`.
  func countingEffects(_ read: () -> Layer) -> Layer {
    let ofSiblings = findings.nesting
    findings.nesting = EffectNesting()
    let layer = read()
    let inner = findings.nesting
    let whole = EffectNesting(
      depth: inner.depth + (layer.drawsOffscreen ? 1 : 0), paintings: inner.paintings * layer.paintingsOfContent)
    reportFirstExcess(from: inner, to: whole)
    findings.nesting = EffectNesting(
      depth: max(whole.depth, ofSiblings.depth), paintings: max(whole.paintings, ofSiblings.paintings))
    return layer
  }

  /// Reports a limit only at the layer that passes it, and not again at each one around that.
  private func reportFirstExcess(from inner: EffectNesting, to whole: EffectNesting) {
    let limits = findings.limits
    let deepest = limits.count(.effectDepth)
    if inner.depth <= deepest, whole.depth > deepest {
      let what =
        "from this layer inward, blurs, masks, bends, reflections and content or parent shadows nest \(whole.depth) deep"
      return report(limits.complaint(what, past: .effectDepth), code: .limitExceeded)
    }
    let instants = findings.hasMotionBlur ? Double(Job.mostInstants) : 1
    let most = max(limits[.paintings] / instants, 1)
    guard inner.paintings <= most, whole.paintings > most else { return }
    let causes = "transitions and content or parent shadows" + (findings.hasMotionBlur ? ", with \"motionBlur\"," : "")
    let what = "from this layer inward, \(causes) would paint a layer \(JSON.format(whole.paintings * instants)) times"
    report(limits.complaint(what + " in a frame", past: .paintings), code: .limitExceeded)
  }
}

extension Layer {
  fileprivate var reflects: Bool { reflection != nil || front.animations.contains { $0.sets { $0.reflection != nil } } }

  /// Whether it ever has an effect that paints all that lies inside it off the screen.
  fileprivate var drawsOffscreen: Bool {
    func isBlur(_ radius: Double?) -> Bool { (radius ?? 0) > 0 }
    if bends || reflects || mask != nil || shadow?.isTraced == true || isBlur(filter?.blur)
      || isBlur(placement.backdropBlur)
    {
      return true
    }
    return front.animations.contains { $0.sets { isBlur($0.filter?.blur) || isBlur($0.placement.backdropBlur) } }
  }

  /// A traced shadow paints the layer again for its shape, a curl for its roll, a flap for its moving half, and a reflection for its mirror image. A transition with no
  /// other face to go to shows the same one twice.
  fileprivate var paintingsOfContent: Double {
    let curls = front.animations.contains { [.curlUp, .curlDown, .flap].contains($0.transition) }
    let repeatsFace = back == nil && front.animations.contains { $0.transition != nil && $0.face == nil }
    let ofTransition = 1.0 + (curls ? 1 : 0) + (repeatsFace ? 1 : 0)
    // A bent layer's shadow is always traced, and its front may show on both of its sides.
    let isTraced = shadow.map { $0.isTraced || bends } ?? false
    return (isTraced ? 2 : 1) * (bends ? 2 : 1) * (reflects ? 2 : 1) * ofTransition
  }
}
