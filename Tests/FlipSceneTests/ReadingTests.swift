import FlipJSON
import FlipScene
import Posix
import Testing

private let clean = #"{"size": [8, 8], "layers": [{"id": "é😀", "background": "red"}]}"#

@Suite struct ReadingTests {
  @Test(
    arguments: [
      [0xef, 0xbb, 0xbf] + Array(clean.utf8),
      [0xff, 0xfe] + clean.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] },
      [0xfe, 0xff] + clean.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] },
      clean.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] },
      Array(
        "// a card\r\n{\"$schema\": \"x\",\r\"size\":\u{a0}[8, 8.0,], /* one\n layer */\"layers\": [{\"id\": \"\\u00e9\\ud83d\\ude00\", \"background\": \"#F00\",},],}\r\n"
          .utf8),
    ] as [[UInt8]])
  func aFileAsPeopleSaveIt(bytes: [UInt8]) throws { #expect(try Job(parsing: bytes) == job(clean)) }

  @Test(arguments: [
    ("", 1, 1, "empty"), ("{\r\n  \"é\": 1\r\n  \"b\": 2}", 3, 3, "a comma"), ("{'size': 1}", 1, 2, "plain \""),
    (#"{"image": "C:\cards"}"#, 1, 15, "doubled"), ("{\"a\": [1,\n", 2, 1, "cut off"), ("{} {}", 1, 4, "the end"),
    (#"{"a": 1e999}"#, 1, 7, "not a number"),
  ])
  func syntaxErrorsHaveAPlace(text: String, line: Int, column: Int, words: String) throws {
    let mistake = try #require(mistakes(in: text).first)
    #expect(
      mistake.origin.line == line && mistake.origin.column == column && mistake.detail.contains(words), "\(mistake)")
  }

  @Test(arguments: [
    (#""cornerRadious": 1"#, "/cornerRadious", #"did you mean "cornerRadius""#),
    (#""masksToBounds": true"#, "/masksToBounds", #""clip""#),
    (#""id": "hero", "back": {"fit": 1}"#, "/back/fit", #"in the layer "hero""#),
    (#""a/b~": 1"#, "/a~1b~0", "this object takes"), (#""opacity": 1, "opacity": 0"#, "/opacity", "twice"),
    (#""background": "gren""#, "/background", #""green""#),
    (#""background": "14532d""#, "/background", ##""#14532d""##),
    (#""size": [1, -1]"#, "/size/1", "at least 0"), (#""frame": [0, 0, 1, 1], "size": [1, 1]"#, "/frame", "not both"),
    (#""crop": [0, 0, 300, 200]"#, "/crop", "0…1"), (#""duration": 1"#, "/duration", "in an animation"),
    (#""back": {"opacity": 1}"#, "/back/opacity", "move it to the layer"),
    (#""preserve3D": true, "shadow": {}"#, "/shadow", "no face"),
    (#""animations": [{"to": {"transform": []}}]"#, "/animations/0/to/transform", "a matrix is fixed"),
    (#""animations": [{"to": {}, "timingFunction": 1}]"#, "/animations/0/timingFunction", #""easing""#),
    (#""animations": [{"to": {}, "easing": "ease-in"}]"#, "/animations/0/easing", #""easeIn""#),
    (#""animations": [{"to": {}, "easing": {"damping": 0}}]"#, "/animations/0/easing", "never comes to rest"),
    (#""animations": [{"to": {}, "repeat": 1.5}]"#, "/animations/0/repeat", "whole number"),
    (#""animations": [{"transition": "curlUp", "shade": 1}]"#, "/animations/0/shade", "flips and cubes"),
    (#""animations": [{"transition": "curlUp"}, {"transition": "curlUp", "start": 0.2}]"#, "/animations/1", "overlap"),
    (#""animations": [{"keyframes": [{"at": 0, "scale": 1}, {"at": 1}]}]"#, "/animations/0/keyframes/1", "same keys"),
    (#""animations": [{"to": {}, "drag": [[1, 0], [0, 1]]}]"#, "/animations/0/drag/1", "must rise"),
  ])
  func mistakesSayWhereAndWhat(keys: String, pointer: String, words: String) {
    let found = mistakes(in: #"{"size": [8, 8], "layers": [{\#(keys)}]}"#)
    #expect(found.map(\.origin.pointer) == ["/layers/0" + pointer])
    #expect(found.first?.detail.contains(words) == true, "\(found)")
  }

  @Test func aNewerVersionIsRefusedAlone() {
    #expect(mistakes(in: #"{"version": 2, "novelty": 1}"#).map(\.origin.pointer) == ["/version"])
  }

  @Test func everySampleSurvivesBeingWrittenAndReadAgain() throws {
    for folder in ["/examples", "/Tests/Reference/cases", "/docs/pictures"].map({ root + $0 }) {
      for name in try Folder(path: folder).names() where name.hasSuffix(".json") {
        let read = try Job(parsing: Descriptor.reading("\(folder)/\(name)").readAll())
        #expect(try job(read.encoded()) == read, "\(name)")
      }
    }
  }

  @Test func aJobBuiltWithTypesIsTheJobThatIsWritten() throws {
    let built = Job(size: [64, 48]) { job in
      job.output = Output {
        $0.path = "a.gif"
        $0.matte = .transparent
        $0.loop = false
      }
      job.layers = [
        Layer { card in
          card.size = Size(20, nil)
          card.image = "a.png"
          card.border = Border(color: .white)
          card.animations = [
            Animation {
              $0.transition = .shader("a.glsl", uniforms: ["n": .numbers([1, 2])])
              $0.easing = .spring(Spring(mass: 2))
            },
            Animation {
              $0.to = Values {
                $0.rotateY = 90
                $0.background = Color(red: 0.3, green: 0, blue: 0)
              }
            },
          ]
        }
      ]
    }
    let written = """
      {"size": [64, 48], "output": {"path": "a.gif", "matte": "none", "loop": false}, "layers": [
        {"size": [20, null], "image": "a.png", "border": {"color": "white"}, "animations": [
          {"transition": {"shader": "a.glsl", "uniforms": {"n": [1, 2]}}, "easing": {"mass": 2}},
          {"to": {"rotateY": 90, "background": [0.3, 0, 0, 1]}}]}]}
      """
    #expect(try job(written) == built && job(built.encoded()) == built)
    #expect(throws: Problem.self) { try Job(size: [.nan, 1]).validate() }
  }

  private static let directives = Keys.conditions + Keys.repetition
  private static let ofTemplates: [(String, [String])] = [
    ("", Keys.job + Keys.template), ("layer", Keys.layer + directives), ("animation", Keys.animation + directives),
    ("output", Keys.output + Keys.conditions), ("parameter", Keys.parameter), ("each", Keys.each),
  ]
  private static let ofAnyJob: [(String, [String])] = [
    ("face", Keys.face), ("back", Keys.back), ("border", Keys.border), ("shadow", Keys.shadow), ("filter", Keys.filter),
    ("gradient", Keys.gradient), ("text", Keys.text), ("values", Keys.values), ("keyframe", Keys.keyframe),
    ("spring", Keys.spring), ("span", Keys.span), ("textOutline", Keys.textOutline), ("textBox", Keys.textBox),
    ("shader", Keys.shader), ("grid", Keys.grid), ("video", Keys.video), ("audio", Keys.audio), ("book", Keys.book),
    ("foil", Keys.foil), ("reflection", Keys.reflection), ("reveal", Keys.reveal),
    ("revealedPart", Keys.ofRevealedPart),
  ]

  @Test(arguments: ofTemplates + ofAnyJob)
  func theSchemaAndTheManualHaveTheReadersKeys(name: String, keys: [String]) throws {
    let schema = try Job.document(projectFile("docs/job.schema.json"), limits: Limits())
    let listed = (name.isEmpty ? schema : schema["$defs"]?[name])?["properties"]?.members?.map(\.key)
    #expect(Set(listed ?? []) == Set(keys + ["$schema"]))
    let pages = try ["job-format", "text", "looks", "templates", "clips", "books"].flatMap {
      try projectFile("docs/\($0).md")
    }
    let manual = String(decoding: pages, as: UTF8.self)
    #expect(keys.filter { !manual.contains("`\($0)`") && !manual.contains("\"\($0)\"") } == [])
    if name == "animation" {
      let names = schema["$defs"]?[name]?["properties"]?["transition"]?["anyOf"]?.items?.first?["enum"]?.items?
        .compactMap(\.text)
      #expect(Set(names ?? []) == Set(Transition.named.map(\.name)))
    }
  }

  @Test(arguments: [("a/%04d.ppm", "a/0012.ppm"), ("%d/100%%.png", "12/100%.png"), ("%%d.gif", "%d.gif")])
  func pathPatterns(text: String, twelfth: String) throws {
    let pattern = try PathPattern(text)
    #expect(pattern.path(number: 12) == twelfth && pattern.text == text)
    #expect(pattern.number(in: twelfth) == (pattern.isNumbered ? 12 : nil))
  }
}
