import FlipProtocol
import Testing

/// The documented forms of a diagnostic, as text and as JSON.
@Suite struct DiagnosticTests {
  private let full = Diagnostic(.wrongValue, "is wrong", remedy: "mend it", pointer: "/size").changing { diagnostic in
    diagnostic.layer = #""card""#
    diagnostic.origin = .init(file: "job.json", pointer: "/layers/0", line: 3)
    diagnostic.origin.notes = ["with a=1"]
  }

  @Test func theDetailIsTheMessageTheRemedyTheLayerAndTheNotes() {
    #expect(Diagnostic(.invalidJob, "is wrong").detail == "is wrong")
    #expect(full.detail == #"is wrong; mend it (in the layer "card") (with a=1)"#)
  }

  @Test(
    arguments: [
      (.init(), "M"), (.init(pointer: ""), "M"), (.init(pointer: "/size"), "/size: M"),
      (.init(pointer: "/size", line: 3), "line 3, /size: M"), (.init(line: 3, column: 7), "line 3, column 7: M"),
      (.init(file: "a.json"), "a.json: M"), (.init(file: "a.json", pointer: "", line: 1), "a.json: line 1: M"),
      (.init(file: "a.json", pointer: "/size", line: 3), "a.json: line 3, /size: M"),
    ] as [(Diagnostic.Origin, String)])
  func aMistakeBeginsWithAsMuchOfItsPlaceAsIsKnown(origin: Diagnostic.Origin, text: String) {
    #expect(Diagnostic(.invalidJob, "M", origin: origin).description == text)
  }

  @Test func flagsStandInPlaceOfTheFileAndThePointer() {
    #expect(full.changing { $0.origin.flags = "--fps 5" }.description == "--fps 5: " + full.detail)
  }

  @Test func aWarningShowsItsLineOnlyWithItsFile() {
    #expect(full.asWarning.changing { $0.origin.file = nil }.description == "/layers/0: " + full.detail)
    #expect(full.asWarning.description == "job.json: line 3, /layers/0: " + full.detail)
  }

  @Test(
    arguments: [
      ("/layers/0: is cut: a; b", "/layers/0"), ("frames remain: 3", nil), ("/no place", nil), ("", nil),
    ] as [(String, String?)])
  func aRelayedWarningKeepsItsTextAndFindsItsPointer(text: String, pointer: String?) {
    let warning = Diagnostic(relayedWarning: text)
    #expect(warning.description == text && warning.pointer == pointer && warning.severity == .warning)
  }

  @Test func aProblemListsEveryMistakeAndTheFirstSpeaksForIt() throws {
    let problem = try #require(Problem(mistakes: [full, Diagnostic(.notFound, "is gone")]))
    #expect(problem.description == full.description + "\nis gone")
    #expect(problem.code == .invalidJob && problem.status == 422 && problem.pointer == "/layers/0" && problem.line == 3)
    #expect(Problem(mistakes: []) == nil)
  }

  @Test func theAPIGetsTheGeneralCodeAndTheUsersPlace() {
    let problem = Problem(full.changing { $0.layer = nil })
    let expected = """
      {"code":"invalid-job","detail":"is wrong; mend it (with a=1)","line":3,"pointer":"/layers/0","status":422,\
      "title":"Unprocessable Content","type":"about:blank"}
      """
    #expect(problem.jsonText() == expected)
  }

  @Test func aClientReadsEveryMistakeAndAWorkersMessageLosesNothing() throws {
    let syntax = Diagnostic(.invalidJSON, "is cut off", origin: .init(line: 4, column: 2))
    let problem = try #require(Problem(mistakes: [full, syntax]))
    let relayed = try Problem(json: problem.jsonBytes())
    #expect(relayed.description == "line 3, /layers/0: \(full.detail)\nline 4, column 2: is cut off")
    #expect(try Problem(json: problem.jsonBytes(keepingDiagnostics: true)) == problem)
  }
}
