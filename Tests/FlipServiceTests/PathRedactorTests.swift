import FlipProtocol
import Testing

@testable import FlipService

@Suite struct PathRedactorTests {
  private func shown(_ message: String) -> String {
    PathRedactor(folder: "/srv/cards/").diagnostic(Diagnostic(.badInput, message)).detail
  }

  @Test func publicWordsShowNoFolderOfTheServer() {
    #expect(shown(#""/srv/cards/art/a.png" is missing"#) == #""art/a.png" is missing"#)
    #expect(shown(#""/srv/cards" is no file"#) == #""." is no file"#)
    #expect(shown(#"/layers/0: "/srv/cards2/b.png" and "c""#) == #"/layers/0: "…/b.png" and "c""#)
  }
}
