import FlipScene
import Testing

/// Grids, percentages, and the keys that say when an animation starts.
@Suite struct LayoutTests {
  private func frame(of layer: PosedLayer) -> [Double] {
    let corner = layer.place(0, 0)
    return [corner.x, corner.y, layer.size.x, layer.size.y]
  }

  @Test(
    arguments: [
      (#""size": ["50%", "10%"]"#, [100, 135, 200, 30]),
      (#""size": ["25%", null], "image": "a""#, [150, 125, 100, 50]),
      (#""size": [20, 20], "position": ["25%", 50]"#, [90, 40, 20, 20]),
      (#""frame": ["10%", 5, 30, "50%"], "anchor": [0.2, 1]"#, [40, 5, 30, 150]),
      (#""translate": ["-50%", 7, 0]"#, [-200, 7, 400, 300]), (#""translate": [3, "100 %"]"#, [3, 300, 400, 300]),
    ] as [(String, [Double])])
  func percentagesAreOfTheParent(keys: String, expected: [Double]) throws {
    #expect(try frame(of: poseOne("{\(keys)}")) == expected)
    let job = try job(#"{"size": [8, 8], "layers": [{\#(keys)}]}"#)
    #expect(try FlipSceneTests.job(job.encoded()) == job)
  }

  @Test func anAnimationRunsBetweenPointsAndPercentages() throws {
    let animation = #"{"duration": 1, "easing": "linear", "to": {"size": ["100%", 20], "translate": ["10%", 0]}}"#
    let layer = try poseOne(#"{"size": [100, "20%"], "translate": [20, 0], "animations": [\#(animation)]}"#, at: 0.5)
    #expect(frame(of: layer) == [105, 130, 250, 40])
  }

  @Test func percentagesAndCellsFollowAParentThatChanges() throws {
    let grows = #"{"duration": 1, "easing": "linear", "to": {"size": [300, 100]}}"#
    let layers = #"[{}, {"size": ["10%", "50%"]}]"#
    let parent = #"{"size": [100, 100], "grid": {"columns": 2}, "layers": \#(layers), "animations": [\#(grows)]}"#
    let sublayers = try #require(try poseOne(parent, at: 0.5).face).sublayers.flatMap(\.layers)
    #expect(sublayers.map(frame) == [[0, 0, 100, 100], [140, 25, 20, 50]])
  }

  @Test func cellsFillTheCanvasRowByRow() throws {
    let away = #"{"animations": [{"duration": 0, "to": {"position": [90, 70]}}]}"#
    let layers = #"{"image": "a"}, {"if": false}, {"anchor": [0, 1]}, \#(away)"#
    let posed = try pose(layers, canvas: #""grid": {"columns": 2, "gap": [20, 10], "padding": 10},"#)
    #expect(posed.map(frame) == [[10, 10, 180, 135], [210, 10, 180, 135], [0, 2.5, 180, 135]])
  }

  @Test func aGridWithNoRoomIsWarnedOf() throws {
    let crowded = try job(#"{"size": [8, 8], "grid": {"columns": 2, "gap": 8}, "layers": [{}]}"#)
    #expect(crowded.warningsOfIdleLooks.map { $0.description.hasPrefix("/grid: ") } == [true])
  }

  @Test func thenFollowsTheOneBeforeInTheList() throws {
    let animations = """
      {"start": "then", "delay": 1, "duration": 2, "repeat": 2, "to": {}}, {"start": "then", "duration": 1, "to": {}},
      {"start": 1, "delay": 0.5, "duration": 1, "to": {}}, {"start": "then", "delay": 4, "duration": 1, "to": {}}
      """
    let job = try job(#"{"size": [8, 8], "fps": 2, "layers": [{"animations": [\#(animations)]}]}"#)
    // The last one runs from 6.5 to 7.5.
    #expect(try RenderPlan(job, limits: Limits()).frames.count == 16)
    #expect(try FlipSceneTests.job(job.encoded()) == job)
  }

  @Test func aDelayCountsWhereTransitionsMayNotOverlap() {
    func layer(delay: Double) -> String {
      let flips = #"{"transition": "curlUp"}, {"transition": "curlUp", "start": "then", "delay": \#(delay)}"#
      return #"{"size": [8, 8], "layers": [{"animations": [\#(flips)]}]}"#
    }
    #expect(mistakes(in: layer(delay: 0)).isEmpty)
    #expect(mistakes(in: layer(delay: -0.1)).map(\.origin.pointer) == ["/layers/0/animations/1"])
  }

  @Test func swiftUIsSpring() throws {
    let easing = #"{"response": 0.5, "dampingFraction": 0.825}"#
    let job = try job(#"{"size": [8, 8], "layers": [{"animations": [{"to": {}, "easing": \#(easing)}]}]}"#)
    guard case .spring(let spring) = job.layers[0].animations[0].easing else {
      Issue.record("the easing is no spring")
      return
    }
    #expect(spring.mass == 1 && spring.stiffness ~= 157.91367 && spring.damping ~= 20.73451)
  }

  @Test(arguments: [
    (#""translate": [0, 0, "5%"]"#, "no depth"), (#""size": ["-5%", 1]"#, "at least 0%"), (#""grid": {}"#, "columns"),
    (#""size": ["nan%", 1]"#, "a number"), (#""cornerRadius": "50%""#, "a number"),
    (#""animations": [{"to": {}, "start": "after"}]"#, #"a number or "then""#),
    (#""animations": [{"to": {}, "easing": {"response": 1, "mass": 2}}]"#, "keep one way"),
  ])
  func misuse(keys: String, words: String) {
    let found = mistakes(in: #"{"size": [8, 8], "layers": [{\#(keys)}]}"#)
    #expect(found.count == 1 && found[0].detail.contains(words), "\(found)")
  }
}
