/// A face and its content, which together say what a `view` shows.
package struct ViewGeometry: Sendable {
  /// In points.
  package let face: SIMD2<Double>
  /// The image's size at a zoom of 1, or the face's own if it has no image.
  package let content: SIMD2<Double>

  package init(face: SIMD2<Double>, content: SIMD2<Double>) {
    self.face = face
    self.content = content
  }

  /// How much of the content the face spans at a zoom. It is above 1 along an axis where the content does not fill it.
  package func window(at zoom: Double) -> SIMD2<Double> {
    (face / (content * zoom)).replacing(with: 1, where: content .<= 0)
  }

  /// The view as it shows: its centre gives way at the content's edges. Content that is too small lies in the middle.
  package func settled(_ view: Face.View) -> Face.View {
    let zoom = min(max(view.zoom, Face.View.zooms.lowerBound), Face.View.zooms.upperBound)
    let margin = pointwiseMin(window(at: zoom), .one) / 2
    return Face.View(center: view.center.clamped(lowerBound: margin, upperBound: 1 - margin), zoom: zoom)
  }

  /// Where the content lies on the face under a settled view.
  func placement(under view: Face.View) -> Rect {
    let size = content * view.zoom
    return Rect(origin: face / 2 - view.center * size, size: size)
  }
}

extension Face.View {
  init(_ vector: Vector) { self.init(center: vector.lowHalf, zoom: vector.z) }

  var vector: Vector { Vector(center.x, center.y, zoom, 0) }
}
