import FlipScene

// Roughly where a layer draws, which tells a blur in perspective what part of the plane to paint.
extension PosedLayer {
  /// Around the layer, its sublayers and its reflection, in its own plane.
  var extent: Rect {
    let faces = extentOfFaces
    return reflection?.doubling(faces, of: size) ?? faces
  }

  private var extentOfFaces: Rect {
    let own = Rect(origin: .zero, size: size)
    guard !clips else { return own }
    let faces =
      switch content {
      case .face(let face): [face]
      case .change(let change): [change.from, change.to]
      }
    return faces.filter { !$0.clips }.flatMap(\.sublayers).flatMap(\.layers).reduce(own) { $0.union($1.extentInParent) }
  }

  /// The same in its parent's plane. A corner that is behind the viewer is left out.
  var extentInParent: Rect {
    let own = extent
    let corners = [own.origin, [own.end.x, own.origin.y], own.end, [own.origin.x, own.end.y]]
    let places = (bend?.outline(through: corners) ?? corners.map { matrix * SIMD4($0.x, $0.y, 0, 1) }).filter {
      $0.w > 0
    }
    let points = places.map { Rect(origin: $0.lowHalf / $0.w, size: .zero) }
    guard let first = points.first else { return own }
    // A point more on every side leaves an edge-on layer some area.
    let whole = points.reduce(first) { $0.union($1) }
    return Rect(origin: whole.origin - 1, size: whole.size + 2)
  }
}

extension PosedBend {
  /// Places in the parent along the sides of a polygon of the first face.
  fileprivate func outline(through corners: [SIMD2<Double>]) -> [SIMD4<Double>] {
    let stepsPerSide = 8.0
    return zip(corners, corners.dropFirst() + corners.prefix(1)).flatMap { start, end in
      stride(from: 0, to: 1, by: 1 / stepsPerSide).map { share in
        let point = SIMD4(lowHalf: start + (end - start) * share, highHalf: [0, 1])
        return cylinder.place(of: (sides[0].toSheet * point).lowHalf)
      }
    }
  }
}

extension Rect {
  func union(_ other: Rect) -> Rect {
    let start = pointwiseMin(origin, other.origin)
    return Rect(origin: start, size: pointwiseMax(end, other.end) - start)
  }
}
