import Glibc

/// The way from one view to another.
///
/// The smooth path is that of van Wijk and Nuij, "Smooth and efficient zooming and panning" (2003). Let `width` be
/// 1 / zoom, and `x` the way that the centre has gone, in the face's longer sides at a zoom of 1, times ρ². Their path is
/// then the half circle in the plane of `x` and `width` that joins the two views. At an even pace, `x` follows the tanh of
/// a parameter, and `width` is the radius over its cosh.
///
/// A half circle that would rise above a width of 1, and so show past the content, is replaced by the shortest way that
/// does not: up a circle of radius 1, level for as long as it takes, and down another. That has no corner in it.
package struct ViewPath {
  private struct Arc {
    let distance: Double
    /// The parameter at the two ends. It is 0 at the top of the circle.
    let ends: (first: Double, last: Double)
    /// How much of the distance is covered at a width of 1.
    let level: Double

    var length: Double { ends.last - ends.first + level }
  }

  /// The paper's ρ is √2.
  private static let rhoSquared = 2.0
  /// A shorter way is a plain zoom.
  private static let leastDistance = 1e-12
  /// A spring can overshoot by any amount, and the cosh of more than this would overflow.
  private static let parameters = -300.0...300

  private let from: Face.View
  private let to: Face.View
  private let geometry: ViewGeometry
  /// Nil for a straight path.
  private let arc: Arc?

  package init(from: Face.View, to: Face.View, _ kind: Animation.Path, in geometry: ViewGeometry) {
    self.from = geometry.settled(from)
    self.to = geometry.settled(to)
    self.geometry = geometry
    let way = (self.to.center - self.from.center) * geometry.content / geometry.face.max()
    let distance = Self.rhoSquared * hypot(way.x, way.y)
    let isCurved = kind == .smooth && distance > Self.leastDistance
    arc = isCurved ? Self.arc(over: distance, widths: (1 / self.from.zoom, 1 / self.to.zoom)) : nil
  }

  private static func arc(over distance: Double, widths: (first: Double, last: Double)) -> Arc {
    let top = (distance * distance + widths.last * widths.last - widths.first * widths.first) / (2 * distance)
    let risesTooHigh = top > 0 && top < distance && hypot(top, widths.first) > 1
    guard risesTooHigh else {
      let ends = (asinh(-top / widths.first), asinh((distance - top) / widths.last))
      return Arc(distance: distance, ends: ends, level: 0)
    }
    let ends = (-acosh(1 / widths.first), acosh(1 / widths.last))
    return Arc(distance: distance, ends: ends, level: max(distance + tanh(ends.0) - tanh(ends.1), 0))
  }

  /// How long a smooth path looks, in the face's longer sides. For a pan at a zoom of 1, that is how far it goes.
  package var length: Double { (arc?.length ?? abs(log(to.zoom / from.zoom))) / Self.rhoSquared }

  /// The settled view at a progress, which may overshoot 0…1.
  package func view(at progress: Double) -> Face.View {
    if progress == 0 { return from }
    if progress == 1 { return to }
    var share = progress
    var zoom = from.zoom * pow(to.zoom / from.zoom, progress)
    if let arc {
      let reached = arc.ends.first + progress * arc.length
      let level = min(max(reached, 0), arc.level)
      let parameter = min(max(reached - level, Self.parameters.lowerBound), Self.parameters.upperBound)
      // This is the radius times a difference of two tanh, in a form that keeps its digits on a nearly plain zoom.
      let curved = sinh(parameter - arc.ends.first) / (from.zoom * cosh(parameter))
      share = (curved + level) / arc.distance
      zoom = from.zoom * cosh(parameter) / cosh(arc.ends.first)
    }
    return geometry.settled(Face.View(center: from.center + (to.center - from.center) * share, zoom: zoom))
  }
}
