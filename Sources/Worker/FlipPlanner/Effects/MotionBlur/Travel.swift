// How far things move between two instants of a frame, which says how many samples a motion blur needs.
extension [Drawing] {
  /// The most pixels that anything moves. It is infinite when that cannot be told, which takes the most samples.
  func travel(to later: [Drawing]) -> Double {
    guard count == later.count else { return .infinity }
    return zip(self, later).reduce(0) { Swift.max($0, $1.0.travel(to: $1.1)) }
  }
}

extension Drawing {
  fileprivate func travel(to later: Drawing) -> Double {
    guard self != later else { return 0 }
    guard let corners = shape.corners, let laterCorners = later.shape.corners, groups.count == later.groups.count else {
      return .infinity
    }
    let ofShape = zip(corners, laterCorners).reduce(0) { max($0, ($1.1 - $1.0).length) }
    let ofGroups = zip(groups, later.groups).reduce(0) { max($0, $1.0.drawings.travel(to: $1.1.drawings)) }
    // How fast a corner or a border moves is not worked out.
    guard shape.radius == later.shape.radius, fill?.borderWidth == later.fill?.borderWidth else { return .infinity }
    let known = max(ofShape, ofGroups, colourChange(to: later))
    switch (fill?.source, later.fill?.source) {
    case (.picture(let picture, let toPicture), .picture(let laterPicture, let laterToPicture)):
      guard picture == laterPicture else { return .infinity }
      return known + slide(from: toPicture, to: laterToPicture)
    case (.none?, .none?), (.group, .group): return shape.limit == later.shape.limit ? known : .infinity
    // What moves inside an effect is not known, unless that only follows its shape or its groups.
    case (nil, nil):
      if let blur = effect as? FlatBlur, let laterBlur = later.effect as? FlatBlur {
        // A blur's shape follows its content in whole flat pixels, which is no movement while those pixels stay put.
        let staysPut = blur.place(in: shape).isNearly(laterBlur.place(in: later.shape))
        return max(staysPut ? colourChange(to: later) : known, blur.travel(to: laterBlur))
      }
      if let strip = effect as? BentStrip, let laterStrip = later.effect as? BentStrip {
        return max(known, strip.travel(to: laterStrip))
      }
      return followsShape(like: later) || !groups.isEmpty ? known : .infinity
    default: return .infinity
    }
  }

  /// A change of colour as a distance in pixels, scaled so that a jump over half the range takes the most samples.
  private func colourChange(to later: Drawing) -> Double {
    let ofBackground = (fill?.background ?? .zero) - (later.fill?.background ?? .zero)
    let changes = [tint - later.tint, ofBackground].map { max($0.max(), -$0.min()) }
    return (changes.max() ?? 0) * 2 * Double(Tuning.motionSamples.upperBound)
  }

  private func followsShape(like later: Drawing) -> Bool {
    guard let shadow = effect as? CastShadow, let laterShadow = later.effect as? CastShadow else {
      return effect is Gloss || effect is BentLines
        || (effect as? GradientFill).map { $0.ramp != nil || later.effect?.equals($0) == true } == true
    }
    return shadow.offset == laterShadow.offset && shadow.deviation == laterShadow.deviation
  }

  /// The most pixels by which a picture slides within the shape, as in a pan.
  private func slide(from toPicture: LayerToSource, to later: LayerToSource) -> Double {
    guard toPicture != later else { return 0 }
    guard let toScreen = shape.toLocal.inverse, let fromLater = later.inverse else { return .infinity }
    let corners: [Point<LayerSpace>] = [.origin, Point(shape.size)]
    return corners.reduce(0) { most, corner in
      let moved = fromLater.apply(to: toPicture.apply(to: corner))
      return max(most, (toScreen.apply(to: moved) - toScreen.apply(to: corner)).length)
    }
  }
}

extension FlatBlur {
  /// A blur hides steps that are no longer than its deviation, so what moves inside it counts in deviations.
  fileprivate func travel(to later: FlatBlur) -> Double {
    let negligibleShare = 0.05
    let widening = ((later.deviation - deviation).magnitude / pointwiseMax(deviation, .one)).max()
    guard shadowColor == later.shadowColor, widening < negligibleShare else { return .infinity }
    let inside = content.drawings.travel(to: later.content.drawings)
    return inside / max(deviation.min(), 1)
  }

  /// The map from the screen to the flat pixels.
  fileprivate func place(in shape: Shape) -> ScreenToSource { toFlat * shape.toLocal }
}

extension ScreenToSource {
  fileprivate func isNearly(_ other: ScreenToSource) -> Bool {
    let roundingError = 1e-9
    return [u - other.u, v - other.v, w - other.w].allSatisfy { max($0.terms.max(), -$0.terms.min()) < roundingError }
  }
}
