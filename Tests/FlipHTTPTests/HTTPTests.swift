import FlipProtocol
import Testing

@testable import FlipHTTP

@Suite struct HTTPTests {
  @Test(arguments: [
    ("bytes=0-0", ByteRange.part(0..<1)), ("Bytes= 2 - 4", .part(2..<5)), ("bytes=9-", .part(9..<10)),
    ("bytes=5-99999999999999999999999", .part(5..<10)), ("bytes=-3", .part(7..<10)), ("bytes=-11", .part(0..<10)),
    ("bytes=-99999999999999999999999", .part(0..<10)), ("bytes=10-", .pastTheEnd), ("bytes=-0", .pastTheEnd),
    ("bytes=99999999999999999999999-", .pastTheEnd), ("bytes=4-2", .whole), ("bytes=-", .whole),
    ("bytes=0-1,3-4", .whole), ("bytes=+1-2", .whole), ("bytes=--1", .whole), ("lines=0-1", .whole), ("", .whole),
  ])
  func aRangeOfTenBytes(header: String, expected: ByteRange) {
    #expect(ByteRange(header: header, size: 10) == expected)
  }

  @Test(arguments: ["bytes=0-", "bytes=-1"])
  func anEmptyFileHasNoRange(header: String) {
    #expect(ByteRange(header: header, size: 0) == .pastTheEnd)
  }

  @Test func aTagTellsWhereItsPartsEnd() {
    #expect(EntityTag(of: ["ab", "c"]) != EntityTag(of: ["a", "bc"]))
    #expect(EntityTag(of: ["a", ""]) != EntityTag(of: ["a"]))
  }

  @Test func aTagIsFoundInAListButNotInsideAnother() {
    let tag = EntityTag(of: ["a"])
    for header in ["*", tag.text, "\"x\",W/\(tag.text)"] { #expect(tag.isListed(in: header, evenAsWeak: true)) }
    for header in [nil, "", "\"*\"", String(tag.text.dropLast()) + "0\""] {
      #expect(!tag.isListed(in: header, evenAsWeak: true))
    }
    #expect(!tag.isListed(in: "W/" + tag.text, evenAsWeak: false))
  }

  @Test func warningsAreEncodedAndBounded() throws {
    #expect(WarningHeaders.values(for: ["é, 5%\r\n"]) == ["%C3%A9%2C%205%25%0D%0A"])
    let values = WarningHeaders.values(for: Array(repeating: String(repeating: "猫", count: 5000), count: 100))
    #expect(values.map { "\(WarningHeaders.name): \($0)\r\n" }.joined().utf8.count <= WarningHeaders.mostBytes)
    #expect(try #require(values.first).hasSuffix("猫…".percentEncoded))
    #expect(values.last == "and \(101 - values.count) more warning(s)".percentEncoded)
  }
}
