/// One thing to paint, in pixels. Equal drawings give equal pixels, which is how damage is found.
struct Drawing: Hashable {
  enum Kind: Hashable {
    case fill(Fill)
    case effect(any Effect)

    static func == (first: Kind, second: Kind) -> Bool {
      switch (first, second) {
      case (.fill(let a), .fill(let b)): a == b
      case (.effect(let a), .effect(let b)): a.equals(b)
      case (.fill, .effect), (.effect, .fill): false
      }
    }

    func hash(into hasher: inout Hasher) {
      switch self {
      case .fill(let fill):
        hasher.combine(ObjectIdentifier(Fill.self))
        hasher.combine(fill)
      case .effect(let effect):
        hasher.combine(ObjectIdentifier(type(of: effect)))
        effect.hash(into: &hasher)
      }
    }
  }

  var kind: Kind
  var shape: Shape
  /// Nothing is drawn outside these.
  var bounds: PixelRect
  /// Multiplies the result: opacity, and shading.
  var tint = RGBA.one
  /// Whether it is added to what lies under it, and not laid over that.
  var isAdded = false
  /// Whether it shows only on what its canvas holds already. Such a drawing has no tint.
  var isAtop = false
  /// Whether it may differ in another frame of the job. Only such a drawing makes a frame be painted row by row.
  var isAnimated = false

  /// Nil for an effect.
  var fill: Fill? { if case .fill(let fill) = kind { fill } else { nil } }

  /// Nil for a fill.
  var effect: (any Effect)? { if case .effect(let effect) = kind { effect } else { nil } }

  /// The groups that are painted offscreen for it, in the screen's own pixels.
  var groups: [Group] {
    switch kind {
    case .effect(let effect): effect.groups
    case .fill(let fill): if case .group(let group) = fill.source { [group] } else { [] }
    }
  }

  /// Whether it or a drawing inside it is an effect that passes a test.
  func hasEffect(where test: (any Effect) -> Bool) -> Bool {
    if let effect, test(effect) { return true }
    return groups.contains { $0.drawings.contains { $0.hasEffect(where: test) } }
  }

  /// Whether nothing under the shape's interior shows.
  var isOpaque: Bool { tint.alpha == 1 && !isAdded && (fill?.isOpaque ?? effect?.fillsShape) == true }

  /// The blend for the parts of it that may not be opaque.
  var blend: Blend { isAdded ? .add : isAtop ? .atop : .over }

  /// Whether it scales a picture across so much of the screen that reading the picture from memory takes most of the
  /// time.
  var isWideAndScaled: Bool {
    guard bounds.width > Tuning.widestWithoutPictureBands, case .picture(_, let toPicture) = fill?.source else {
      return false
    }
    let map = toPicture * shape.toLocal
    return map.isAxisAligned && !map.isWholeShift
  }

  /// Whether painting it takes a scratch target for other drawings.
  var paintsOffscreen: Bool {
    switch kind {
    case .effect(let effect): effect.paintsOffscreen
    case .fill(let fill): if case .group = fill.source { true } else { false }
    }
  }
}

/// Drawings that are painted by themselves over one colour, pixel for pixel, and then used as one picture.
struct Group: Hashable {
  var base = RGBA.zero
  var drawings: [Drawing]
  /// Whether a blurred backdrop inside it sees nothing that lies under the group.
  var hidesBeneath = false

  /// The group as a drawing that fills these pixels.
  func drawing(in bounds: PixelRect, isFarPart: Bool = false) -> Drawing {
    Drawing(kind: .fill(Fill(source: .group(self), isFarPart: isFarPart)), shape: Shape(bounds), bounds: bounds)
  }
}

extension Double {
  /// A share in whole steps of a byte, so that it and its rest add up to exactly 1 in a target.
  var roundedToByteStep: Double { (self * Double(UInt8.max)).rounded() / Double(UInt8.max) }
}

extension Effect {
  /// The effect as a drawing that fills these pixels. Nothing when there are none.
  func drawing(in bounds: PixelRect) -> [Drawing] {
    bounds.isEmpty ? [] : [Drawing(kind: .effect(self), shape: Shape(bounds), bounds: bounds)]
  }
}

extension [Drawing] {
  var bounds: PixelRect { reduce(.empty) { $0.union($1.bounds) } }

  /// The drawings as one.
  func grouped(isFarPart: Bool = false) -> Drawing { Group(drawings: self).drawing(in: bounds, isFarPart: isFarPart) }

  /// The drawings as one, or as none when there are none.
  func merged() -> [Drawing] { count <= 1 ? self : [grouped()] }

  /// The drawings with an opacity that acts on them as a whole.
  func faded(to opacity: Double) -> [Drawing] {
    guard opacity < 1 else { return self }
    guard var whole = merged().first else { return [] }
    whole.tint *= opacity
    return [whole]
  }

  /// The sum of two pictures that share each pixel between them.
  func adding(_ other: [Drawing]) -> [Drawing] {
    var both = self
    if var added = other.merged().first {
      added.isAdded = true
      both.append(added)
    }
    return both.isEmpty ? [] : [both.grouped()]
  }

  /// A cross-fade from these drawings to others, of which `share` shows.
  func dissolving(into other: [Drawing], share: Double) -> [Drawing] {
    let share = share.roundedToByteStep
    return faded(to: 1 - share).adding(other.faded(to: share))
  }

  /// The drawings with light or shade on them. Where they may have clear parts, those stay clear.
  func lit(by light: [Drawing], isOpaque: Bool) -> [Drawing] {
    guard !isEmpty, !light.isEmpty else { return self }
    var light = light
    for index in light.indices {
      light[index].tint = .one
      light[index].isAtop = !isOpaque
    }
    return isOpaque ? self + light : [(self + light).grouped()]
  }

  /// The part on the positive side of a line.
  func cut(by line: ScreenLine, isFarPart: Bool = false) -> [Drawing] {
    let limit = line.normalized
    // The smooth edge reaches half a pixel past the line.
    let kept = bounds.polygon.clipped(by: limit.pushedOut(by: 0.5))
    var part = grouped(isFarPart: isFarPart)
    part.shape.limit = limit
    part.bounds = PixelRect(around: kept).intersection(bounds)
    return part.bounds.isEmpty ? [] : [part]
  }
}
