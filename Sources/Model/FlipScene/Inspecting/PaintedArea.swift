/// A rectangle of a posed frame that hides what lies under it, with enough to follow it into the next frame.
struct PaintedArea {
  enum Kind {
    case picture
    /// A colour, a gradient or anything blurred.
    case smooth
    /// A face with text, through which most of what lies under it shows.
    case text
    /// Any transition in a layer's plane but a dissolve. Its pose does not say how its pixels move.
    case transition
  }

  /// What is fainter than this hides nothing.
  private static let leastOpacity = 0.5

  let kind: Kind
  /// In the coordinates of its content, which for a picture are its pixels.
  private let bounds: Rect
  /// From those to the canvas.
  private let matrix: Matrix4

  /// In painting order. Masks and a parent's clipping are left out of account.
  static func all(of frame: PosedFrame) -> [PaintedArea] { areas(of: frame.nodes, in: .identity, isBlurred: false) }

  func covers(_ point: SIMD2<Double>) -> Bool {
    // Solves `across * u + down * v = rest` for the point of the content that lands there.
    let across = matrix.x.lowHalf - point * matrix.x.w
    let down = matrix.y.lowHalf - point * matrix.y.w
    let rest = point * matrix.w.w - matrix.w.lowHalf
    func cross(_ a: SIMD2<Double>, _ b: SIMD2<Double>) -> Double { a.x * b.y - a.y * b.x }
    let inner = SIMD2(cross(rest, down), cross(across, rest)) / cross(across, down)
    return Swift.all(inner .>= bounds.origin) && Swift.all(inner .<= bounds.end)
  }

  /// How far its content moves at most, in the canvas's points, on the way to where it lies in another frame.
  func distance(to other: PaintedArea) -> Double {
    let distances = Rect.unitCorners.map { corner in
      let inner = bounds.origin + corner * bounds.size
      let step = other.place(inner) - place(inner)
      return (step * step).sum().squareRoot()
    }
    return distances.max() ?? 0
  }

  private func place(_ inner: SIMD2<Double>) -> SIMD2<Double> {
    let point = matrix * SIMD4(lowHalf: inner, highHalf: [0, 1])
    return point.lowHalf / point.w
  }

  private static func areas(of nodes: [PosedNode], in parent: Matrix4, isBlurred: Bool) -> [PaintedArea] {
    nodes.flatMap(\.layers).filter { $0.opacity >= leastOpacity }.flatMap { layer in
      let matrix = layer.matrix(toCanvasThrough: parent)
      let isBlurred = isBlurred || (layer.looks?.filter?.blur ?? 0) > 0
      switch layer.content {
      case .face(let face):
        return areas(of: face, size: layer.size, at: matrix, isBlurred: isBlurred)
      case .change(let change) where change.transition == .crossDissolve:
        return areas(of: change.to, size: layer.size, at: matrix, isBlurred: isBlurred)
      case .change:
        return [PaintedArea(kind: .transition, bounds: Rect(origin: .zero, size: layer.size), matrix: matrix)]
      }
    }
  }

  private static func areas(of face: PosedFace, size: SIMD2<Double>, at matrix: Matrix4, isBlurred: Bool)
    -> [PaintedArea]
  {
    var found: [PaintedArea] = []
    let isGradientSolid = face.gradient?.colors.allSatisfy { $0.w >= leastOpacity } ?? false
    if face.background.w >= leastOpacity || isGradientSolid {
      found.append(PaintedArea(kind: .smooth, bounds: Rect(origin: .zero, size: size), matrix: matrix))
    }
    if let image = face.image {
      let scale = image.destination.size / image.source.size
      let offset = image.destination.origin - image.source.origin * scale
      let start = pointwiseMax(image.destination.origin, .zero)
      let end = pointwiseMin(image.destination.end, size)
      let shown = Rect(origin: (start - offset) / scale, size: (end - start) / scale)
      let placing = matrix * .translation(offset) * .scale(scale)
      found.append(PaintedArea(kind: isBlurred ? .smooth : .picture, bounds: shown, matrix: placing))
    }
    if face.text != nil, !isBlurred {
      found.append(PaintedArea(kind: .text, bounds: Rect(origin: .zero, size: size), matrix: matrix))
    }
    return found + areas(of: face.sublayers, in: matrix, isBlurred: isBlurred)
  }
}

extension PosedLayer {
  /// From its face to the canvas. `parent` takes a point of its parent there, into whose plane it is flattened.
  func matrix(toCanvasThrough parent: Matrix4) -> Matrix4 { parent * Matrix4(z: .zero) * matrix }
}
