import FlipProtocol
import Testing

@testable import FlipPresets

@Suite struct CaptionTests {
  private static let paths = [
    "day1/IMG_1.JPG", "day1/IMG_1.MOV", "day1/cafe\u{301}.jpeg", "day1/2.jpg", "day2/2.jpg", "day2/a.png", "day2/A.png",
    "day2/v1.2.png", "day2/b\\c.png",
  ]

  @Test(arguments: [
    ("img_1.jpg", [0]), ("IMG_1", [0, 1]), ("./IMG_1.MOV", [1]), ("CAFÉ.JPG", [2]), ("2.jpg", [3, 4]), ("Day2/2", [4]),
    ("C:\\Photos\\day1\\2.jpg", [3]), ("elsewhere/a.png", [5]), ("A.png", [6]), ("v1.2", [7]), ("b\\c.png", [8]),
    ("day2/IMG_1.JPG", []), ("2.png", []), ("", []),
  ])
  func namesMatchAsPeopleTypeThem(typed: String, matches: [Int]) {
    #expect(SlideNames(Self.paths).indices(of: typed) == matches)
  }

  private func apply(_ text: String, leftOut: [String] = []) throws -> (slides: [Slideshow.Slide], warnings: [String]) {
    var slides = ["beach.jpg", "IMG_2.jpg"].map { Slideshow.Slide($0) }
    let warnings = try CaptionTable(Array(text.utf8), named: "t.csv").apply(to: &slides, leftOut: leftOut)
    return (slides, warnings.map(\.description))
  }

  @Test(arguments: [
    "file,caption,hold\nbeach.jpg, Sand ,2.5\nIMG_2.jpg,,\n",
    "\u{feff}Hold;Caption;File\r\n2,5;Sand;beach\r\n;;\r\n",
    "file\tcaption\thold\nbeach.jpg\tSand\t2500ms\n",
  ])
  func rowsGiveCaptionsAndHolds(text: String) throws {
    let (slides, warnings) = try apply(text)
    #expect(slides.map(\.caption) == ["Sand", nil])
    #expect(slides.map(\.hold) == [2.5, nil])
    #expect(warnings.isEmpty)
  }

  @Test func strayAndRepeatedRowsAreWarnedOf() throws {
    let text = "file,caption\nbeach.jpg,A\nbaech.jpg,B\nIMG_3.jpg,C\ncut.jpg,D\nBeach,E\n"
    let (slides, warnings) = try apply(text, leftOut: ["cut.jpg"])
    #expect(slides[0].caption == "E")
    #expect(
      warnings == [
        #"t.csv: line 6: "beach.jpg" is on line 2 too, which is passed over"#,
        #"t.csv: line 3: "baech.jpg" names no file of the show; did you mean "beach.jpg"?"#,
        #"t.csv: line 4: "IMG_3.jpg" names no file of the show"#,
      ])
  }

  @Test func everyKindOfLineBreakIsOneAndARowWithNoFileIsWarnedOf() throws {
    let (slides, warnings) = try apply("file,caption\n,Lost\nbeach,\"a\u{b}b\r\nc\u{2028}d\"\n")
    #expect(slides[0].caption == "a\nb\nc\nd")
    #expect(warnings == ["t.csv: line 2: the row names no file, so it is passed over"])
  }

  @Test func allMistakesComeWithTheirLines() {
    let problem = #expect(throws: Problem.self) {
      try apply("file,caption,hold\na,Paris, France\nb,fine,1\nc,x,-1\nd,one,2,three\n")
    }
    #expect(problem?.diagnostics.map(\.origin.line) == [2, 4, 5])
  }

  @Test func longCaptionsGetSmallerButStayLegible() {
    func style(words: Int, on size: SIMD2<Double> = [1280, 720]) -> CaptionStyle {
      CaptionStyle(of: String(repeating: "word ", count: words), on: size, room: size)
    }
    let sizes = [2, 50, 200].map { style(words: $0).layer(in: Lettering(), changesShape: true).text?.size }
    #expect(sizes == [36, 29, 24])
    #expect(style(words: 2, on: [160, 90]).layer(in: Lettering(), changesShape: true).text?.size == 11)
    #expect(style(words: 200).isLegible && !style(words: 2000).isLegible)
  }

  @Test func aLongWordIsBrokenAndManyLinesAreWarnedOf() {
    func style(_ part: String, times: Int) -> CaptionStyle {
      CaptionStyle(of: String(repeating: part, count: times), on: [1280, 720], room: [1280, 720])
    }
    #expect(
      [style("w", times: 70), style("w", times: 300), style("海", times: 300)].map {
        $0.layer(in: Lettering(), changesShape: true).text?.shrink
      } == [
        true, false, true,
      ])
    #expect(style("a\n", times: 10).isLegible && !style("a\n", times: 40).isLegible)
  }
}
