import FlipJSON
import Testing

private func read(_ bytes: some Sequence<UInt8>) throws(JSONSyntaxError) -> JSON {
  var reader = JSONReader(Array(bytes))
  return try reader.document()
}

@Suite struct JSONTests {
  @Test func commentsAndTrailingCommasAreAllowed() throws {
    let text = "// a\n{\u{a0}\"b\": [1, +2.5e1, /* c */ true,], \"a\": null,}"
    #expect(try read(text.utf8).compact == #"{"b":[1,25,true],"a":null}"#)
  }

  @Test func escapesAreRead() throws {
    let text = #""\"\\\/\b\f\n\r\t\u00e9\uD834\udd1e""#
    #expect(try read(text.utf8).text == "\"\\/\u{8}\u{c}\n\r\té\u{1d11e}")
  }

  @Test(arguments: [#""\ud834""#, #""\udd1e""#, #""\ud834\u0041""#])
  func halfOfASurrogatePairIsRefused(text: String) {
    let error = #expect(throws: JSONSyntaxError.self) { try read(text.utf8) }
    #expect(error?.message == "this \\u escape is only half of a character")
  }

  @Test func controlCharactersAreWrittenAsEscapes() {
    #expect(JSON.string("\"\\\n\t\u{1f} \u{7f}é").compact == #""\"\\\n\u0009\u001f \u007fé""#)
  }

  @Test(arguments: ["\n", "\r", "\r\n"]) func aMistakeHasItsLineAndCharacter(lineEnd: String) throws {
    let error = try #require(throws: JSONSyntaxError.self) { try read("[\(lineEnd)\(lineEnd)\"é\" x]".utf8) }
    #expect(error.line == 3 && error.column == 5)
  }

  @Test(arguments: ["", "\u{feff}"]) func utf16IsKnownWithOrWithoutItsMark(mark: String) throws {
    let pairs = (mark + #"{"a": "é"}"#).utf16.map { [UInt8($0 >> 8), UInt8($0 & 0xff)] }
    #expect(try read(pairs.joined())["a"]?.text == "é")
    #expect(try read(pairs.flatMap { $0.reversed() })["a"]?.text == "é")
  }

  @Test(arguments: [("", 1), ("/a~1b~0", 2), ("/a~1b~0/1", 4), ("/a~1b~0/7", 2), ("/c/0", 1)])
  func aPointerLeadsToTheNearestLine(pointer: String, line: Int) throws {
    #expect(try read("{\n\"a/b~\": [\n1,\n2]}".utf8).line(at: pointer) == line)
  }

  @Test func onlyWhatIsTooWideIsBrokenIntoLines() {
    let long = String(repeating: "x", count: 120)
    let value = JSON.object(["a": .numbers([1, 0.5]), "b": .array([.string(long)])])
    #expect(value.pretty() == "{\n  \"a\": [1, 0.5],\n  \"b\": [\n    \"\(long)\"\n  ]\n}")
  }
}
