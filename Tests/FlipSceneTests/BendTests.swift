import Glibc
import Testing

@testable import FlipScene

@Suite struct CylinderTests {
  @Test(arguments: [0.01, -0.02], [-150.0, 0, 40, 150])
  func aSectionIsAnArc(curvature: Double, length: Double) {
    let radius = 1 / curvature
    let section = Cylinder(matrix: .identity, curvature: curvature).section(at: length)
    #expect(section ~= [radius * sin(length / radius), radius * (1 - cos(length / radius))])
  }

  @Test(arguments: [0, 1e-300, -1e-12])
  func itPassesThroughFlat(curvature: Double) {
    #expect(Cylinder(matrix: .identity, curvature: curvature).section(at: 100) ~= [100, 0])
  }

  @Test func aLeafStartsFlat() {
    let leaf = Cylinder(matrix: .identity, curvature: 0.01, startsFlat: true)
    #expect(leaf.section(at: -50) == [-50, 0] && leaf.angle(at: -50) == 0)
    #expect(leaf.section(at: 50).y > 0 && leaf.angle(at: 50) ~= 0.5)
  }

  @Test(arguments: [0.01, -0.02], [-200.0, 70])
  func measuringFromElsewhereKeepsTheSurface(curvature: Double, start: Double) {
    let cylinder = Cylinder(matrix: .translation([5, 7]) * .rotationAboutZ(degrees: 30), curvature: curvature)
    for length in [-90.0, 0, 120] {
      let gap = cylinder.measured(from: start).place(of: [length - start, 9]) - cylinder.place(of: [length, 9])
      #expect((gap * gap).sum() < 1e-12)
    }
  }
}

@Suite struct BendPosingTests {
  private func bend(_ keys: String, at time: Double = 0) throws -> PosedBend {
    try #require(try poseOne(#"{"size": [200, 100], "perspective": "none", \#(keys)}"#, at: time).bend)
  }

  /// Where a point of the front lands in the parent.
  private func place(_ x: Double, _ y: Double, on bend: PosedBend) -> SIMD4<Double> {
    bend.cylinder.place(of: (bend.sides[0].toSheet * SIMD4(x, y, 0, 1)).lowHalf)
  }

  @Test func halfATurnBringsBothEndsTowardTheViewer() throws {
    let (bend, radius) = (try bend(#""bend": 180"#), 200 / Double.pi)
    for (x, side) in [(0.0, -1.0), (200, 1)] {
      let end = place(x, 50, on: bend)
      #expect(end.lowHalf ~= [200 + side * radius, 150] && end.z ~= radius)
    }
  }

  @Test func theSheetTouchesItsPlaneAtTheAnchor() throws {
    let bend = try bend(#""bend": -90, "anchor": [0, 0.5]"#)
    #expect(place(0, 0, on: bend).z ~= 0 && place(200, 0, on: bend).z ~= -400 / Double.pi)
  }

  @Test func theLengthIsThatOfTheScaledSizeAlongTheAxis() throws {
    #expect(try bend(#""bend": 180, "bendAxis": 90, "scale": 2"#).cylinder.curvature * 200 ~= Double.pi)
    #expect(try bend(#""bend": 180, "bendAxis": -45"#).cylinder.curvature * 300 * sqrt(0.5) ~= Double.pi)
  }

  @Test func aFlipFlattensTheBendOnItsWay() throws {
    let flip = #""bend": 90, "animations": [{"transition": "flipFromRight", "duration": 3, "easing": "linear"}]"#
    let curvatures = try [0, 1, 2, 3].map { try bend(flip, at: $0).cylinder.curvature }
    #expect(zip(curvatures, [1, 0.5, 0.5, 1]).allSatisfy { $0 / curvatures[0] ~= $1 })
  }

  @Test func shadeDarkensAFlatLayerByItsAngle() throws {
    #expect(try poseOne(#"{"shade": 0.5, "rotateY": 30}"#).brightness ~= 0.75)
    #expect(try poseOne(#"{"shade": 0.5, "rotateZ": 30}"#).brightness ~= 1)
  }

  @Test func shadeCountsASharedSpaceButNoFlattenedAncestor() throws {
    #expect(try poseOne(#"{"preserve3D": true, "rotateY": 30, "layers": [{"shade": 0.5}]}"#).brightness ~= 0.75)
    let flattened = try poseOne(#"{"rotateY": 30, "layers": [{"shade": 0.5}]}"#).face?.sublayers.flatMap(\.layers)
    #expect(flattened?.map(\.brightness) == [1])
  }
}
