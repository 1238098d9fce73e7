import FlipJSON
import FlipScene
import Testing

private func text(layer: String) -> String { #"{"size": [8, 8], "layers": [\#(layer)]}"# }

/// Layers inside one another, each with these keys.
private func nest(_ keys: String, depth: Int) -> String {
  (0..<depth).reduce("{}") { inner, _ in #"{\#(keys), "layers": [\#(inner)]}"# }
}

@Suite struct LooksReadingTests {
  @Test(
    arguments: [
      ("rgb(255, 0, 51)", [1, 0, 0.2, 1]), ("RGBA( 255,0,0 , .5 )", [1, 0, 0, 0.5]),
      ("rgb(0 0 0 / 25%)", [0, 0, 0, 0.25]),
      ("rgb(100%, 50%, 0%, 1)", [1, 0.5, 0, 1]), ("rgba(300 -5 none/2)", [1, 0, 0, 1]),
      (" rgb(2.55e2 0 0) ", [1, 0, 0, 1]),
      ("hsl(120, 100%, 25%)", [0, 0.5, 0, 1]), ("hsl(-120 100 50)", [0, 0, 1, 1]),
      ("hsl(0.5turn 100% 50%)", [0, 1, 1, 1]),
      ("hsla(390deg, 100%, 50%, 0.5)", [1, 0.5, 0, 0.5]), ("hsl(200grad 50% 50%)", [0.25, 0.75, 0.75, 1]),
      ("hsl(3.14159265rad 100% 75%)", [0.5, 1, 1, 1]), ("hsl(77 0% 40%)", [0.4, 0.4, 0.4, 1]),
    ] as [(String, [Double])])
  func colorFunctions(text: String, parts: [Double]) throws {
    let color = try #require(Color(text))
    #expect(zip([color.red, color.green, color.blue, color.alpha], parts).allSatisfy(~=), "\(color)")
  }

  @Test(arguments: [
    "rgb()", "rgb(", "(", "rgb(1, 2)", "rgb(1 2 3 4)", "rgb(1, 2, 3,)", "rgb(1, 2 3)", "rgb(1, 2, 3 / 1)",
    "rgb(1 2 3 /)",
    "rgb(1 2 3", "rgb(1 2 3) x", "rgb(nan 0 0)", "rgb(0x10 0 0)", "rgb(1e999 0 0)", "hsl(5% 5% 5%)", "lab(1 2 3)",
  ])
  func whatIsNoColor(text: String) { #expect(Color(text) == nil) }

  @Test(arguments: [
    (#""background": "rgb(1, 2)""#, "/background", "rgb(255, 128, 0)"),
    (#""background": "linear-gradient(red, blue)""#, "/background", #""gradient""#),
    (#""gradient": {}"#, "/gradient", #""colors" is missing"#),
    (#""gradient": {"colors": ["red"]}"#, "/gradient/colors", "2 to 256"),
    (#""gradient": {"colors": ["red", "blu"]}"#, "/gradient/colors/1", #""blue""#),
    (#""gradient": {"colors": ["red", "red"], "locations": [0, 0.5, 1]}"#, "/gradient/locations", "each of the 2"),
    (#""gradient": {"colors": ["red", "red"], "locations": [1, 0]}"#, "/gradient/locations/1", "must rise"),
    (#""gradient": {"colors": ["red", "red"], "startPoint": [0, 0]}"#, "/gradient/startPoint", #""start""#),
    (#""filter": "blur(4px)""#, "/filter", "an object with any of blur"),
    (#""filter": {"blur": 10001}"#, "/filter/blur", "at most 10000"),
    (#""filter": {"saturate": 1}"#, "/filter/saturate", #""saturation""#),
    (#""shadow": {"shape": "content", "radius": 10001}"#, "/shadow/radius", "at most 10000"),
    (#""mix-blend-mode": "screen""#, "/mix-blend-mode", #""blend""#),
    (#""blend": "plus-lighter""#, "/blend", "plusLighter"),
    (#""mask": "star.png""#, "/mask", #"{"image""#), (#""mask": {"opacity": 2}"#, "/mask/opacity", "at most 1"),
    (#""motionBlur": 180"#, "/motionBlur", "top of the job"), (#""back": {"gloss": 1}"#, "/back/gloss", "to the layer"),
    (#""animations": [{"to": {"mask": {}}}]"#, "/animations/0/to/mask", "of its own"),
    (#""animations": [{"to": {"shadow": "none"}}]"#, "/animations/0/to/shadow", "color, offset, radius"),
    (#""animations": [{"to": {"shadow": {"shape": "box"}}}]"#, "/animations/0/to/shadow/shape", "cannot be animated"),
    (#""back": {"animations": [{"to": {"filter": {}}}]}"#, "/back/animations/0/to/filter", "on the layer"),
    (#""preserve3D": true, "animations": [{"to": {"gloss": 1}}]"#, "/animations/0/to/gloss", "no face"),
    (
      #""gradient": {"colors": ["red", "red", "red"]}, "animations": [{"to": {"gradient": {"locations": [0, 1]}}}]"#,
      "/animations/0/to/gradient/locations", "which is 3"
    ),
    (
      #""animations": [{"to": {"gradient": {"locations": [0, 1]}}}, {"to": {"gradient": {"locations": [0, 0, 1]}}}]"#,
      "/animations/1/to/gradient/locations", "which is 2"
    ),
    (
      #""animations": [{"keyframes": [{"at": 0, "border": {"width": 1}}, {"at": 1, "border": {"color": "red"}}]}]"#,
      "/animations/0/keyframes/1", "the first has border.width"
    ),
  ])
  func mistakesSayWhereAndWhat(keys: String, pointer: String, words: String) {
    let found = mistakes(in: text(layer: "{\(keys)}"))
    #expect(found.map(\.origin.pointer) == ["/layers/0" + pointer])
    #expect(found.first?.detail.contains(words) == true, "\(found)")
  }

  @Test(arguments: [
    ("filter", "{}"), ("mask", "{}"), ("blend", #""screen""#), ("backdropBlur", "1"), ("thickness", "1"),
    ("gloss", "1"),
    ("edgeColor", #""red""#), ("gradient", #"{"colors": ["red", "blue"]}"#),
  ])
  func aSharedSpaceHasNoLooks(key: String, value: String) {
    #expect(
      mistakes(in: text(layer: #"{"preserve3D": true, "\#(key)": \#(value)}"#)).map(\.origin.pointer) == [
        "/layers/0/" + key
      ])
  }

  @Test(arguments: [
    #""filter": {"blur": 1}"#, #""mask": {}"#, #""backdropBlur": 1"#, #""shadow": {"shape": "content"}"#,
    #""shadow": {"plane": "parent"}"#, #""animations": [{"from": {"filter": {"blur": 1}}}]"#,
    #""mask": {}, "backdropBlur": 1"#,
  ])
  func effectsNestOnlySoDeep(keys: String) {
    #expect(mistakes(in: text(layer: nest(keys, depth: 6) + "," + nest(keys, depth: 6))).isEmpty)
    let found = mistakes(in: text(layer: nest(keys, depth: 8)))
    #expect(found.map(\.origin.pointer) == ["/layers/0/layers/0"] && found[0].detail.contains("effectDepth=6"))
  }

  @Test(arguments: [
    #""shadow": {"shape": "content"}"#, #""shadow": {"plane": "parent"}"#,
    #""animations": [{"transition": "curlUp", "face": {}}]"#,
  ])
  func motionBlurMultipliesWhatIsPaintedTwice(keys: String) {
    func job(depth: Int) -> String { #"{"size": [8, 8], "motionBlur": 180, "layers": [\#(nest(keys, depth: depth))]}"# }
    #expect(mistakes(in: job(depth: 5)).isEmpty)
    let found = mistakes(in: job(depth: 6))
    #expect(found.map(\.origin.pointer) == ["/layers/0"] && found[0].detail.contains("paintings=1024"))
  }

  @Test(arguments: [#""curlDown", "face": {}"#, #""crossDissolve""#, #""cubeFromLeft""#, #""flipFromTop""#])
  func transitionsThatPaintAFaceTwiceNestOnlySoDeep(transition: String) {
    let keys = #""animations": [{"transition": \#(transition)}]"#
    #expect(mistakes(in: text(layer: nest(keys, depth: 10))).isEmpty)
    #expect(mistakes(in: text(layer: nest(keys, depth: 11))).first?.detail.contains("2048 times") == true)
  }

  @Test func transitionsToOtherFacesNestFreely() {
    let keys = #""animations": [{"transition": "crossDissolve", "face": {}}]"#
    #expect(mistakes(in: text(layer: nest(keys, depth: 20))).isEmpty)
  }

  @Test func effectsNestThroughEveryFaceAndMask() {
    let inner = nest(#""backdropBlur": 1"#, depth: 6)
    let holders = [
      #""back": {"layers": [\#(inner)]}"#, #""mask": \#(inner)"#,
      #""animations": [{"transition": "curlUp", "face": {"layers": [\#(inner)]}}]"#,
    ]
    for holder in holders {
      #expect(mistakes(in: text(layer: #"{"backdropBlur": 1, \#(holder)}"#)).map(\.code) == [.limitExceeded])
    }
    let cheap = #""filter": {"contrast": 2}, "blend": "screen", "shadow": {"radius": 1e6}, "thickness": 1"#
    #expect(mistakes(in: text(layer: nest(cheap, depth: 20))).isEmpty)
  }

  @Test func aMaskIsALayerInEveryRespect() throws {
    let mask = #"{"size": [5, 6], "image": "a.png", "text": "Hi", "animations": [{"duration": 3, "to": {"scale": 2}}]}"#
    let masked = try job(text(layer: #"{"mask": {"mask": \#(mask)}}"#))
    #expect(masked.assets.map(\.pointer) == ["/layers/0/mask/mask/image"])
    #expect(try masked.plans(limits: Limits())[0].frames.count == 91)
    let boxes = masked.textBoxes(imageSizes: [[1, 1]], shown: 0...3)
    #expect(boxes.map(\.pointer) == ["/layers/0/mask/mask"] && boxes.first?.sizes == [[5, 6]])
    for name in [Limits.Name.layers, .layerDepth] {
      var limits = Limits()
      limits[name] = 2
      #expect(throws: Problem.self) { try Job(masked.json, limits: limits) }
    }
  }

  @Test func looksBuiltWithTypesAreThoseThatAreWritten() throws {
    let card = Layer { card in
      card.gradient = Gradient(.conic, colors: [.black, .white], locations: [0.25, 1])
      card.filter = LayerFilter(blur: 2, isOpaque: true)
      card.mask = Layer { $0.image = "a.png" }
      card.blend = .plusLighter
      card.shadow = Shadow()
      card.shadow?.shape = .content
      card.shadow?.plane = .parent
      card.thickness = 3
      card.edgeColor = .white
      let values = Values {
        $0.shadow = Shadow.Changes(radius: 12)
        $0.gradient = Gradient.Changes(end: [1, 1])
        $0.gloss = 1
      }
      card.animations = [Animation { $0.to = values }]
    }
    let built = Job(size: [8, 8]) { job in
      job.motionBlur = 180
      job.layers = [card]
    }
    let written = """
      {"size": [8, 8], "motionBlur": 180, "layers": [{
        "gradient": {"type": "conic", "colors": ["black", "white"], "locations": [0.25, 1]},
        "filter": {"blur": 2, "opaque": true}, "mask": {"image": "a.png"}, "blend": "plusLighter",
        "shadow": {"shape": "content", "plane": "parent"}, "thickness": 3, "edgeColor": "white",
        "animations": [{"to": {"shadow": {"radius": 12}, "gradient": {"end": [1, 1]}, "gloss": 1}}]}]}
      """
    #expect(try job(written) == built && job(built.encoded()) == built)
    #expect(built.shutterSeconds == 1.0 / 60 && Job(size: [8, 8]).shutterSeconds == 0)
  }

  /// Batch records hold a hash of these bytes.
  @Test func aPlainBorderAndShadowAreWrittenWithNoNewKeys() throws {
    let written = try job(text(layer: #"{"shadow": {}, "border": {}}"#)).json["layers"]?.items?.first
    let expected =
      ##"{"border":{"width":1,"color":"#000000"},"shadow":{"color":"#00000080","offset":[0,4],"radius":8}}"##
    #expect(written?.compact.filter { $0 != " " } == expected)
  }

  @Test(arguments: [
    (#""border": {"color": "red"}"#, #""border": {"width": 1}"#),
    (#""shadow": {"radius": 1}"#, #""shadow": {"color": "red"}"#),
    (#""gradient": {"end": [1, 1]}"#, #""gradient": {"colors": ["red", "blue"]}"#),
  ])
  func anObjectThatNeverShowsIsWarnedOf(idle: String, remedy: String) throws {
    func warnings(_ layer: String) throws -> [String] {
      try job(text(layer: layer)).warningsOfIdleLooks.map(\.description)
    }
    let layer = #"{"animations": [{"to": {\#(idle)}}]}"#
    #expect(try warnings(layer).map { $0.hasPrefix("/layers/0/animations: ") } == [true])
    #expect(try warnings(#"{\#(remedy), "animations": [{"to": {\#(idle)}}]}"#) == [])
    #expect(try warnings(#"{"animations": [{"to": {\#(idle)}}, {"from": {\#(remedy)}}]}"#) == [])
    #expect(
      try warnings(Array(repeating: layer, count: 23).joined(separator: ",")).last == "3 more key(s) show nothing")
  }
}
