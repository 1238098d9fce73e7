import FlipScene
import Testing

@testable import FlipPlanner

@Suite struct CylinderViewTests {
  private static let layers = [
    #""bend": 90"#, #""bend": -300, "rotateY": 40"#, #""bend": 1e-6, "rotateX": 30"#,
    #""bend": 340, "bendAxis": 30, "rotateX": 50, "rotateZ": 20, "perspective": 260"#,
    #""bend": 200, "bendAxis": 90, "rotateY": 160, "perspective": "none""#,
  ]
  private static let screens: [Homography<LayerSpace, ScreenSpace>] = [
    .scale([2, 2]), .scale([-1, 1], then: [400, 0]), Homography(w: Line(0.0005, 0.0002, 1)),
  ]

  /// Each side's view of a layer of 200×100 points, as a whole arc and as a leaf, with points that show in it.
  private func views(of keys: String) throws -> [(view: CylinderView, points: [Point<SheetSpace>])] {
    let job = try Job(parsing: #"{"size": [400, 300], "layers": [{"size": [200, 100], \#(keys)}]}"#.utf8)
    let arc = try #require(Timeline(job, imageSizes: []).pose(at: 0).nodes.flatMap(\.layers).first?.bend).cylinder
    let leaf = Cylinder(matrix: arc.matrix, curvature: arc.curvature, startsFlat: true)
    let views = [arc, leaf].flatMap { cylinder in
      Self.screens.flatMap { screen in [true, false].map { CylinderView(cylinder, facingUp: $0, toScreen: screen) } }
    }
    return views.map { view in
      let lengths = view.visibleStretches(in: -49...49).flatMap { stretch in
        [0.1, 0.45, 0.9].map { stretch.lowerBound + $0 * (stretch.upperBound - stretch.lowerBound) }
      }
      return (view, lengths.flatMap { length in [-40.0, 10].map { Point<SheetSpace>(x: length, y: $0) } })
    }
  }

  private func pixel(of point: SIMD2<Double>, in view: CylinderView) -> SIMD2<Double> {
    let place = view.onScreen(Point(point))
    return SIMD2(place.x, place.y) / place.z
  }

  private func isSmall(_ gap: SIMD2<Double>) -> Bool { max(abs(gap.x), abs(gap.y)) < 1e-3 }

  @Test(arguments: layers)
  func aTangentUndoesTheProjection(keys: String) throws {
    let views = try views(of: keys)
    #expect(views.contains { !$0.points.isEmpty })
    for (view, points) in views {
      for point in points {
        let start = pixel(of: point.xy, in: view)
        let tangent = try #require(view.tangent(at: Point(start), isFlat: view.startsFlat && point.x < 0))
        #expect(isSmall(tangent.place.xy - point.xy), "\(point)")
        let step = 1e-6
        let across = (pixel(of: point.xy + tangent.across * step, in: view) - start) / step
        let down = (pixel(of: point.xy + tangent.down * step, in: view) - start) / step
        #expect(isSmall(across - SIMD2(1, 0)) && isSmall(down - SIMD2(0, 1)), "\(point)")
      }
    }
  }

  @Test(arguments: layers)
  func aRulingRunsThroughItsPoints(keys: String) throws {
    for (view, points) in try views(of: keys) {
      for point in points {
        let place = ScreenPoint(pixel(of: point.xy, in: view))
        #expect(abs(view.ruling(at: point.x).value(at: place)) < 1e-6)
        #expect(view.ruling(at: point.x - 0.01).value(at: place) > 0)
      }
    }
  }

  @Test func aRayBesideTheCylinderMissesIt() throws {
    let view = try #require(try views(of: #""bend": 360"#).first).view
    #expect(view.tangent(at: ScreenPoint(x: 790, y: 300), isFlat: false) == nil)
  }
}
