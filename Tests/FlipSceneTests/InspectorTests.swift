import Testing

@testable import FlipScene

@Suite struct InspectorTests {
  private func inspect(_ layers: String, at time: Double = 0, canvas: String = "") throws -> [InspectedLayer] {
    let job = try job(#"{"size": [400, 300], \#(canvas) "layers": [\#(layers)]}"#)
    return try Inspector(job, imageSizes: ["a.png": [800, 400]]).layers(at: time)
  }

  @Test func layersComeInPaintingOrderInTheFramesPixels() throws {
    let layers = try inspect(
      """
      {"frame": [100, 50, 100, 100], "scale": 2, "zIndex": 1, "opacity": 0.5, "layers": [{"frame": [0, 0, 10, 20], "opacity": 0.5}]},
      {"frame": [0, 0, 40, 40], "rotateY": 60, "perspective": "none"},
      {"opacity": 0}, {"rotateY": 180, "doubleSided": false}
      """, canvas: #""pixelRatio": 2,"#)
    #expect(layers.map(\.pointer) == ["/layers/1", "/layers/0", "/layers/0/layers/0"])
    #expect(layers[0].corners == [[20, 0], [60, 0], [60, 80], [20, 80]])
    #expect(layers[2].corners == [[100, 0], [140, 0], [140, 80], [100, 80]])
    #expect(layers[2].opacity == 0.25 && layers[2].values["opacity"] == .number(0.5))
    #expect(layers[2].parentMatrix == layers[1].matrix)
  }

  @Test(arguments: ["", #""back": {},"#, #""back": {}, "thickness": 9,"#, #""back": {"axis": "x"}, "bend": 1e-9,"#])
  func cornersStayTheFrontsOnTheReverseSide(keys: String) throws {
    let layer = try inspect(#"{\#(keys) "frame": [0, 0, 40, 20], "rotateY": 180}"#)[0]
    #expect(layer.side == .back && layer.face == (keys.isEmpty ? "/layers/0" : "/layers/0/back"))
    #expect(zip(try #require(layer.corners), [[40, 0], [0, 0], [0, 20], [40, 20]]).allSatisfy { $0 ~= $1 })
  }

  @Test(arguments: ["flipFromTop", "flipFromLeft", "crossDissolve"])
  func cornersDoNotJumpAsTheFacesChangePlaces(transition: String) throws {
    let card = #"{"size": [100, 60], "back": {}, "animations": [{"transition": "\#(transition)", "duration": 1}]}"#
    for time in [0.5, 1] {
      let (before, after) = try (inspect(card, at: time - 1e-7)[0], inspect(card, at: time + 1e-7)[0])
      #expect(zip(try #require(before.corners), try #require(after.corners)).allSatisfy { $0 ~= $1 })
      #expect(after.side == .back)
    }
  }

  @Test func everyAnimatedKeyIsResolved() throws {
    let keys = """
      "image": "a.png", "size": ["50%", null], "text": {"string": "{n}!", "number": 0}, "border": {}, "shadow": {}, "filter": {},
      "foil": 1, "reflection": {}, "gradient": {"colors": ["red", "blue"]}
      """
    let change =
      #"{"duration": 1, "easing": "linear", "to": {"translate": ["50%", 0], "shadow": {"radius": 4}, "text": {"number": 8}}}"#
    let layers = try inspect(
      #"{\#(keys), "animations": [\#(change)]}, {"view": {"zoom": 2, "center": [0, 0]}, "corners": [[0, 0], ["50%", 0], [9, 9], [0, 9]]}, {"book": {"pages": [{}, {}, {}, {}], "turned": 1.25}}"#,
      at: 0.5)
    #expect(Set(Keys.values).subtracting(layers.flatMap(\.values.keys)) == ["frame"])
    let values = layers[0].values
    #expect(values["size"] == .list([.number(200), .number(100)]) && values["perspective"] == .number(500))
    #expect(values["translate"] == .list([.number(100), .number(0), .number(0)]))
    #expect(values["text"]?["string"] == .text("4!") && values["text"]?["size"] == .number(17))
    #expect(
      layers[1].values["view"] == .object(["center": .list([.number(0.25), .number(0.25)]), "zoom": .number(2)]))
    #expect(layers[2].values["book"]?["turned"] == .number(1.25))
  }

  @Test func theImagesMatrixIsOfTheWholeImage() throws {
    let layer = try inspect(#"{"frame": [10, 20, 100, 100], "image": "a.png", "crop": [0.5, 0, 0.25, 0.5]}"#)[0]
    let matrix = try #require(layer.imageMatrix)
    #expect(matrix.apply(to: [0.5, 0]) ~= [10, 20] && matrix.apply(to: [0.75, 0.5]) ~= [110, 120])
    #expect(throws: Problem.self) { try inspect(#"{"image": "b.png"}"#) }
  }

  @Test(arguments: [
    (50.0, ["space", "far", "card", "label", "near"]), (230.0, ["space", "near", "card", "label", "far"]),
  ])
  func aSharedSpaceGoesByDepth(degrees: Double, names: [String]) throws {
    let layers = try inspect(
      """
      {"id": "space", "preserve3D": true, "rotateY": \(degrees), "layers": [
        {"id": "near", "size": [20, 20], "translate": [150, 0, 5]}, {"id": "card"}, {"id": "label", "frame": [380, 0, 20, 20]},
        {"id": "far", "size": [20, 20], "translate": [-150, 0, -5]}]}
      """)
    #expect(layers.map(\.name) == names)
  }

  @Test func aLayerWithNoIDIsNamedByWhatItShows() throws {
    let layers = try inspect(
      #"{"text": "One\ntwo and a good deal more"}, {"image": "a.png"}, {"background": "red"}, {"layers": [{}]}"#)
    #expect(layers.map(\.name) == ["“One two and a good deal …”", "a.png", "#ff0000", "group", "layer"])
  }

  @Test func aLineReadsBack() throws {
    let frame = InspectedFrame(
      frame: 3, time: 0.1, layers: try inspect(#"{"id": "\"", "image": "a.png", "rotateX": 7}, {"bend": 9}"#))
    #expect(InspectedFrame(jsonLine: frame.jsonLine)?.jsonLine == frame.jsonLine)
  }
}
