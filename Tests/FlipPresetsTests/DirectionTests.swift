import FlipScene
import Testing

@testable import FlipPresets

@Suite struct DirectionTests {
  @Test(arguments: [
    "14.5% 18% 8x > whole", " 14,5 % 18 % 8 × -> WHOLE ", "14.5%,18%,8X→whole", "14.5%18%8x>Whole",
  ])
  func stopsAreReadAsPeopleTypeThem(text: String) throws {
    #expect(try Stop.list(text) == [Stop(place: .point([0.145, 0.18]), zoom: 8), Stop(place: .whole)])
  }

  @Test(arguments: ["lefft", "left >", "120% 5%", "14 18", "5% 5% 0.5x", "5% 5% 1001x", "whole 2x", "still > left"])
  func aMistakeInTheViewsNamesItsRowAndWhatIsAllowed(text: String) {
    let problem = #expect(throws: Problem.self) {
      try CaptionTable(Array("file\tviews\na\tleft\nb\t\(text)\n".utf8), named: "t.tsv")
    }
    #expect(problem?.first.origin.line == 3)
    #expect(problem?.first.detail.contains("left, right, top, bottom, whole, faces, or X% Y%") == true)
  }

  @Test(arguments: [
    "62.5-68", "62,5 – 68", "1:02.5 to 1:08", "62.5s-68s", "[62.5,68]", "62.5 68", "62.5..68", "62.5, 68",
  ])
  func trimsAreReadAsPeopleTypeThem(text: String) throws {
    #expect(try SlideDirection.trim(in: Cell(text)) == 62.5...68)
  }

  @Test(arguments: ["8-2", "5", "2027-02-08", "8-Feb", "2,5,8", "-"])
  func otherTrimsAreRefused(text: String) {
    #expect(throws: Problem.self) { try SlideDirection.trim(in: Cell(text)) }
  }

  @Test func aTableNeedsOnlyItsFilesAndWarnsOfOtherColumns() throws {
    var slides = [Slideshow.Slide.clip("a.mp4", seconds: 20)]
    let text = "file,Rate,trim,Transition,Hold (s),notes\na,0.5x,5-,CURLUP,1,x\n"
    let warnings = try CaptionTable(Array(text.utf8), named: "t.csv").apply(to: &slides)
    #expect(slides[0].playingSeconds == 30 && slides[0].direction.transition == .curlUp)
    #expect(
      warnings.map(\.remedy) == [
        #"did you mean "hold"?"#, "the columns are file, caption, hold, views, transition, trim, rate",
      ])
  }
}
