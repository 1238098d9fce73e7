import FlipProtocol
import Testing

@testable import FlipHTTP

@Suite struct FormTests {
  private static let type = "multipart/form-data; boundary=xyz"

  private func parts(_ body: String, ofType type: String = type) throws -> [[String]] {
    try MultipartForm(Array(body.utf8), ofType: type).parts.map {
      [$0.name, String(decoding: $0.bytes, as: UTF8.self)]
    }
  }

  private func part(_ parameters: String, _ content: String = "a") -> String {
    "--xyz\r\nContent-Type: text/plain; name=no\r\ncontent-disposition: form-data; \(parameters)\r\n\r\n\(content)\r\n"
  }

  @Test(arguments: [
    // Browsers, curl and Python.
    (#"name="é a/b;c.png"; filename="other.png""#, "é a/b;c.png"), (#"name="%22a%22 5%""#, #""a" 5%"#),
    (#"name="a\b""#, #"a\b"#),
    // Go.
    (#"name="\"a\\b\"""#, #""a\b""#),
    // .NET.
    ("name=job; filename=a.json; filename*=utf-8''a.json", "job"), (#"name="=?utf-8?B?w6kucG5n?=""#, "é.png"),
    // By hand.
    (#"filename="name=b;"; flag; NAME = "a" ;"#, "a"), (#"name="=?utf-8?B?!?=""#, "=?utf-8?B?!?="),
  ])
  func aNameAsClientsWriteIt(parameters: String, name: String) throws {
    #expect(try parts(part(parameters) + "--xyz--") == [[name, "a"]])
  }

  @Test(arguments: [#"boundary="xyz""#, "boundary=xyz; charset=utf-8", #"charset=utf-8;Boundary="xyz" "#])
  func aBoundaryAsClientsWriteIt(parameters: String) throws {
    #expect(try parts(part("name=a") + "--xyz--\n", ofType: "multipart/form-data; " + parameters) == [["a", "a"]])
  }

  @Test(arguments: [
    "", "\r\n", "\r\n\r\n", "\r", "a--xyz\r\n", "\r\n--xy", "\r\n--xyz1\r\n", "\r\n--xyz--1", "\n--xyz",
  ])
  func aFileKeepsWhatOnlyLooksLikeTheBoundary(content: String) throws {
    let body = "preamble\r\n" + part("name=a", content) + part("name=b") + "--xyz-- \r\nepilogue"
    #expect(try parts(body) == [["a", content], ["b", "a"]])
  }

  @Test func anUnusedFileInputIsLeftOutButAnEmptyFileIsNot() throws {
    let body = part(#"name="a"; filename="""#, "") + part(#"name="b"; filename="b""#, "") + "--xyz--\r\n"
    #expect(try parts(body) == [["b", ""]])
  }

  @Test func aFormThatIsCutOffAnywhereIsRefused() {
    let body = Array((part("name=a") + part("name=b") + "--xyz--").utf8)
    for length in body.indices {
      #expect(throws: Problem.self) { try MultipartForm(Array(body.prefix(length)), ofType: Self.type) }
    }
  }

  @Test func partsAreLimited() throws {
    let most = String(repeating: part("name=a"), count: 10_000)
    #expect(try parts(most + "--xyz--").count == 10_000)
    #expect(throws: Problem.self) { try parts(most + part("name=a") + "--xyz--") }
  }
}
