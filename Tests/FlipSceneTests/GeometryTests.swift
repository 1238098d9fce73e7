import FlipScene
import Testing

private let cos30 = 3.0.squareRoot() / 2

@Suite struct GeometryTests {
  /// The top left corner of a 100×60 layer at the canvas's centre, worked out by hand.
  @Test(
    arguments: [
      ("", [150, 120]), (#""anchor": [0, 1],"#, [200, 90]), (#""rotateZ": 90,"#, [230, 100]),
      (#""scale": [2, 0.5], "anchor": [1, 0],"#, [0, 150]),
      // The left edge comes 25 toward a viewer at 2.5 × 100.
      (#""rotateY": 30,"#, [200 - 50 * cos30 / 0.9, 150 - 30 / 0.9]),
      (#""rotateX": 30, "perspective": 100,"#, [200 - 50 / 1.15, 150 - 30 * cos30 / 1.15]),
      (#""rotateY": 30, "perspective": "none","#, [200 - 50 * cos30, 120]),
      (#""translate": [10, 0, 125],"#, [120, 90]),
      (#""translate": [0, 0, 100], "transform": [1,0,0,0, 0,1,0,0, 0,0,1,-0.005, 0,0,0,1],"#, [100, 90]),
    ] as [(String, SIMD2<Double>)])
  func corner(keys: String, expected: SIMD2<Double>) throws {
    #expect(try poseOne(#"{\#(keys) "size": [100, 60]}"#).place(0, 0) ~= expected)
  }

  @Test(
    arguments: [
      ("", [400, 300]), (#""image": "a""#, [400, 200]), (#""image": "a", "crop": [0, 0, 0.25, 0.5]"#, [200, 200]),
      (#""image": "a", "size": [null, 50]"#, [100, 50]), (#""size": [40, null]"#, [40, 30]),
    ] as [(String, SIMD2<Double>)])
  func defaultSize(keys: String, expected: SIMD2<Double>) throws { #expect(try poseOne("{\(keys)}").size ~= expected) }

  @Test func defaultsFollowTheParent() throws {
    let parent =
      #"{"size": [100, 100], "animations": [{"duration": 1, "easing": "linear", "to": {"size": [300, 100]}}], "layers": [{}]}"#
    let child = try #require(try poseOne(parent, at: 0.5).face?.sublayers.first?.layers.first)
    #expect(child.size ~= [200, 100] && child.place(0, 0) ~= .zero)
  }

  @Test(arguments: [
    (#""fit": "cover""#, Rect(-50, 0, 200, 100)), (#""fit": "contain""#, Rect(0, 25, 100, 50)),
    (#""fit": "fill""#, Rect(0, 0, 100, 100)), (#""focus": [1, 0]"#, Rect(-100, 0, 200, 100)),
  ])
  func fit(keys: String, expected: Rect) throws {
    #expect(try poseOne(#"{"size": [100, 100], "image": "a", \#(keys)}"#).face?.image?.destination == expected)
  }

  @Test(arguments: [
    (#""rotateY": 89"#, false), (#""rotateY": 91"#, true), (#""rotateX": 180, "rotateY": 180"#, false),
    (#""scale": [-1, 1]"#, false),
    (#""transform": [-1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]"#, false), (#""scale": [1, -1], "rotateY": 120"#, true),
    // 150 to the side of a viewer at 400, edge-on comes 20.6° early or late.
    (#""position": [350, 150], "rotateY": 69"#, false), (#""position": [350, 150], "rotateY": 70"#, true),
    (#""position": [50, 150], "rotateY": 110"#, false),
  ])
  func whichSideShows(keys: String, isBack: Bool) throws {
    let layer = #"{"size": [50, 50], "back": {"background": "white"}, \#(keys)}"#
    #expect(try poseOne(layer, canvas: #""sublayerPerspective": 400,"#).face?.background.w == (isBack ? 1 : 0))
  }

  @Test func aBackReadsCorrectlyAndASingleSideVanishes() throws {
    #expect(try poseOne(#"{"rotateY": 180, "back": {}}"#).place(0, 0) ~= .zero)
    #expect(try poseOne(#"{"rotateX": 180, "back": {"axis": "x"}}"#).place(0, 0) ~= .zero)
    #expect(try poseOne(#"{"rotateY": 180}"#).place(0, 0) ~= [400, 0])
    #expect(try pose(#"{"rotateY": 180, "doubleSided": false}"#).isEmpty)
  }

  @Test(
    arguments: [
      ("Left", [0, 0], [0, 1]), ("Right", [1, 0], [1, 1]), ("Top", [0, 0], [1, 0]), ("Bottom", [0, 1], [1, 1]),
    ] as [(String, SIMD2<Double>, SIMD2<Double>)])
  func aFlipsNearEdgeKeepsItsLength(side: String, start: SIMD2<Double>, end: SIMD2<Double>) throws {
    let layer = try poseOne(
      #"{"size": [80, 80], "animations": [{"transition": "flipFrom\#(side)", "duration": 6, "easing": "linear"}]}"#,
      at: 1)
    let edge = layer.place(end.x, end.y) - layer.place(start.x, start.y)
    #expect(edge.sum() ~= 80 && layer.brightness ~= 0.85)
  }

  @Test func transitionsSwapReplaceAndFallBack() throws {
    let layer = """
      {"background": [0.1, 0, 0, 1], "back": {"background": [0.2, 0, 0, 1]}, "animations": [
        {"start": 1, "transition": "flipFromLeft"},
        {"start": 2, "transition": "crossDissolve", "face": {"background": [0.3, 0, 0, 1]}},
        {"start": 3, "transition": "flipFromTop", "drag": [[0, 0], [0.1, 0.4]], "face": {}},
        {"start": 4, "transition": "pushFromTop"}]}
      """
    #expect(
      try [0.5, 1.5, 2.5, 3.5, 4.5].map { try poseOne(layer, at: $0).face?.background.x } == [0.1, 0.2, 0.3, 0.3, 0.1])
  }

  @Test func siblingsArePaintedByZIndexAndThenInOrder() throws {
    let layers = #"{"size": [1, 1], "zIndex": 1}, {"size": [2, 2]}, {"size": [3, 3]}, {"size": [4, 4], "zIndex": -1}"#
    #expect(try pose(layers).map(\.size.x) == [4, 2, 3, 1])
  }
}
