// Points, lines and maps carry their coordinate space in their type, so the compiler refuses to mix two spaces.
// In every space, x runs to the right and y runs down.

/// Pixels of what is being painted: the frame, or a face that is painted flat.
enum ScreenSpace {}

/// Points in a layer's own plane.
enum LayerSpace {}

/// Pixels of what a fill samples: a picture at level 0, or a target that was painted earlier.
enum SourceSpace {}

/// A place in one of the spaces. A step between two places is a plain `SIMD2`.
struct Point<Space>: Hashable {
  var xy: SIMD2<Double>

  init(_ xy: SIMD2<Double>) { self.xy = xy }
  init(x: Double, y: Double) { xy = SIMD2(x, y) }

  static var origin: Point { Point(.zero) }

  var x: Double { xy.x }
  var y: Double { xy.y }

  static func - (end: Point, start: Point) -> SIMD2<Double> { end.xy - start.xy }
  static func + (start: Point, step: SIMD2<Double>) -> Point { Point(start.xy + step) }
}

typealias ScreenPoint = Point<ScreenSpace>
typealias ScreenLine = Line<ScreenSpace>
