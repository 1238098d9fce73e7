import FlipJSON
import FlipProtocol
import FlipTables
import Testing

struct EncodingTests {
  private static let header = Array("v\n".utf8)

  private func read(_ bytes: [UInt8], as encoding: String?) throws -> String? {
    try Tables.read(bytes, named: "t.csv", columns: ["v"], options: .init(encoding: encoding))[0].cells.get()[0]?.text
  }

  static let named: [(String, [UInt8], String)] = [
    ("windows-1251", header + [0xc4, 0xe0], "Да"),
    // The second byte of this character is a bar, which could separate cells.
    ("shift_jis", header + [0x83, 0x7c], "ポ"),
    // The converter holds the last letter back.
    ("cp1255", header + [0xe0, 0xe1], "אב"),
    ("UTF-32", [0xff, 0xfe, 0, 0, 0x76, 0, 0, 0, 10, 0, 0, 0, 0xe9, 0, 0, 0], "é"),
    ("UTF-16LE", [0xff, 0xfe, 0x76, 0, 10, 0, 0xe9, 0], "é"),
    ("windows-1251", Array("\u{feff}v\nДа".utf8), "Да"),
    ("windows-1251", [0xff, 0xfe, 0x76, 0, 10, 0, 0xe9, 0], "é"),
    ("windows-1251", [0xfe, 0xff, 0, 0x76, 0, 10, 0, 0xe9], "é"),
    ("cp1252", header + Array(repeating: 0x80, count: 20_000), String(repeating: "€", count: 20_000)),
  ]

  @Test(arguments: named.indices)
  func aNamedEncodingIsRead(index: Int) throws {
    let (encoding, bytes, expected) = Self.named[index]
    #expect(try read(bytes, as: encoding) == expected)
  }

  @Test func onlyUnicodeNeedsNoName() throws {
    #expect(try read(Array("v\né".utf8), as: nil) == "é")
    #expect(try read([0xff, 0xfe, 0x76, 0, 10, 0, 0xe9, 0], as: nil) == "é")
    let problem = #expect(throws: Problem.self) { try read(Array("v\ré\r\ncaf".utf8) + [0xe9, 10, 0xe9], as: nil) }
    #expect(problem?.description.hasPrefix("line 3: this line is not UTF-8: \"caf\u{fffd}\"") == true)
    #expect(problem?.description.contains("--encoding windows-1252") == true)
  }

  @Test func aByteOutsideTheNamedEncodingIsRefusedWithItsLine() {
    let problem = #expect(throws: Problem.self) { try read(Array("v\ra\r".utf8) + [0xe9, 0x61], as: "utf-8") }
    #expect(problem?.description.hasPrefix("line 3: this line is not utf-8") == true)
  }

  @Test func damagedUTF16LosesOnlyTheDamage() {
    #expect(TextDecoding.utf8(from: [0xff, 0xfe, 0x61, 0, 0x3d, 0xd8, 0x62, 0, 10]) == Array("a\u{fffd}b".utf8))
  }
}
