import FlipProtocol
import FlipScene
import FlipTables
import Testing

private func rows(_ bytes: [UInt8], named name: String = "t.csv", columns: [String] = ["name", "size"]) throws -> [Row]
{
  let table = try Tables.read(bytes, named: name, columns: columns)
  return (0..<table.count).map { table[$0] }
}

private func utf16(_ text: String, bigEndian: Bool) -> [UInt8] {
  text.utf16.flatMap { unit in
    let pair = [UInt8(unit & 0xff), UInt8(unit >> 8)]
    return bigEndian ? pair.reversed() : pair
  }
}

struct TableTests {
  private static let clean = "name,size\nFée €,1.5\n\"a,;\"\"b\"\"\nc\",2\n"

  static let spellings: [(String, [UInt8])] =
    [
      ("t.csv", clean),
      ("t.csv", "```csv\n" + clean + "```\n"),
      ("t.csv", "\u{feff}name,size\r\nFée €,1.5\r\n\"a,;\"\"b\"\"\r\nc\",2\r\n\u{1a}"),
      ("t.csv", "name,size\rFée €,1.5\r\"a,;\"\"b\"\"\rc\",2"),
      ("t.csv", "name;size\nFée €;1,5\n\"a,;\"\"b\"\"\nc\";2\n"),
      ("t.txt", "name\tsize\nFée €\t1,5\n\"a,;\"\"b\"\"\nc\"\t2\n"),
      ("t.csv", "sep=:\nname:size\nFée €:1.5\n\"a,;\"\"b\"\"\nc\":2\n"),
      ("t.csv", "[Draft], of cards; all\n\n,,,\n, Size ,NAME,\n,1.5,Fée €,\n,,,\n,2,\"a,;\"\"b\"\"\nc\",\n\n"),
      ("t.csv", "Name\nname, size\nFée € , 1.5\nname, size\n \"a,;\"\"b\"\"\nc\" , \"2\"\n"),
      ("t.json", #"[{"name": "Fée €", "size": 1.5}, {"Size": "2", "name": "a,;\"b\"\nc", "more": []}]"#),
      ("t.json", #"{"rows": [{"name": "Fée €", "size": 1.5}, {"size": 2, "name": "a,;\"b\"\nc"}]}"#),
      ("-", #"{"name": "Fée €", "size": 1.5}\#n\#n{"size": 2, "name": "a,;\"b\"\nc"}\#n"#),
    ].map { (name: String, text: String) in (name, Array(text.utf8)) } + encodings

  private static let encodings: [(String, [UInt8])] = [
    ("t.csv", utf16("\u{feff}" + clean, bigEndian: false)),
    ("t.csv", utf16("\u{feff}" + clean, bigEndian: true)),
    ("t.csv", utf16(clean, bigEndian: false)),
  ]

  @Test(arguments: [("hodl", 1), ("Hold (s)", 1), ("holder of", 0), ("HOLD", 0)])
  func aColumnThatMayBeAnOptionalOneIsWarnedOf(header: String, expected: Int) throws {
    var warnings = 0
    let bytes = Array("name,\(header)\na,1\n".utf8)
    _ = try Tables.read(bytes, named: "t.csv", columns: ["name", "hold"], optional: ["hold"]) { _ in warnings += 1 }
    #expect(warnings == expected)
  }

  @Test(arguments: spellings)
  func everySpellingGivesTheSameRows(name: String, bytes: [UInt8]) throws {
    let cells = try rows(bytes, named: name).map { try $0.cells.get().compactMap(\.self) }
    #expect(cells.map(\.[0].text) == ["Fée €", "a,;\"b\"\nc"])
    #expect(cells.map(\.[1].number) == [1.5, 2])
  }

  @Test(arguments: [
    ("name\nSmith, John\nname\n", ["Smith, John", "name"]),
    ("Name\nid;name\n1;a\n", ["a"]),
    ("id\tname\n1\t\"Big\" deal\n2\t5\" nail\n3\n", ["\"Big\" deal", "5\" nail", ""]),
    ("Name,name\nx,\" y \"\n", [" y "]),
    (#"name,id\#n="0045"\#n"=""007"""\#n="a,""b"""\#n="",1"#, ["0045", "007", "a,\"b\"", ""]),
    (#"name,id\#n="a"&"b"\#n"=""a""&""b"""\#n=A1"#, [#"="a"&"b""#, #"="a"&"b""#, "=A1"]),
  ])
  func readsOneColumn(text: String, expected: [String]) throws {
    #expect(try rows(Array(text.utf8), columns: ["name"]).map { try $0.cells.get()[0]?.text } == expected)
  }

  @Test(arguments: [
    ("t.csv", "name,size\n\"a\nb\",1\nc,1,5\nd,2\n", [2, 4, 5], "3 cells"),
    ("t.csv", "name,size\na,1\n\"b,1\n\"c\",2\n", [2, 3, 4], "not closed"),
    ("t.csv", "name,size\na,1\n\n\"b,1\nc,2\n", [2, 4, 5], "not closed"),
    ("t.jsonl", "{\"name\":1,\"size\":1}\n{\"name\":\n{\"name\":1,\"size\":null}", [1, 2, 3], "cut off"),
    (
      "t.json", "[{\"name\":1,\"size\":1},\n{\"name\":{},\"size\":1},\n{\"name\":1,\"size\":1}]", [1, 2, 3], "an object"
    ),
    ("t.json", "[{\"name\":1,\"size\":1},\n{\"name\":1},\n{\"name\":1,\"size\":1}]", [1, 2, 3], "no such key"),
  ])
  func aBadRowSpoilsOnlyItself(name: String, text: String, lines: [Int], cause: String) throws {
    let rows = try rows(Array(text.utf8), named: name)
    try #require(rows.map(\.line) == lines)
    #expect(rows.map { (try? $0.cells.get()) != nil } == [true, false, true])
    #expect(#expect(throws: Problem.self) { try rows[1].cells.get() }?.detail.contains(cause) == true)
  }

  static let refusals: [([UInt8], String)] = [
    (Array(" \n".utf8), "empty"),
    (Array("Cards\nname,sise\n".utf8), "line 2: a column \"size\" is needed, which is not here; did you mean"),
    (Array("name,size,name\n".utf8), "columns 1 and 3 are both"),
    (Array("name,size\na\0,1".utf8), "line 2: there is a NUL"),
  ]

  @Test(arguments: refusals)
  func aRefusalNamesItsCause(bytes: [UInt8], cause: String) {
    #expect(#expect(throws: Problem.self) { try rows(bytes) }?.description.contains(cause) == true)
  }

  static let numbers: [(String, Bool, Double?)] = [
    ("1.5", false, 1.5), ("1,5", false, 1.5), ("1.5", true, 1.5), ("1,234", true, 1.234), ("1.234", false, 1.234),
    ("0,125", false, 0.125), ("1.234,5", true, 1234.5), ("1,234.5", false, 1234.5), ("1\u{a0}234", true, 1234),
    ("1,234,567", false, 1_234_567), ("−2", false, -2), (".5", false, 0.5), ("1,5E-1", true, 0.15),
    ("50 %", true, 0.5), ("1,234", false, nil), ("1.234", true, nil), ("1,2,3", false, nil), ("1 2", false, nil),
    ("", false, nil), ("-", false, nil), ("nan", false, nil), ("0x10", false, nil), ("1e999", false, nil),
    ("1e", false, nil), ("12px", false, nil), ("25.12.2026", true, nil),
  ]

  @Test(arguments: numbers)
  func readsNumbers(text: String, hasDecimalComma: Bool, expected: Double?) {
    #expect(Cell(text, style: .init(decimalMark: hasDecimalComma ? "," : ".")).number == expected)
  }

  static let prices: [(String, Character, Double?)] = [
    ("$12.5", ".", 12.5), ("$1,234.50", ".", 1234.5), ("$1,234", ".", 1234), ("£.50", ".", 0.5), ("-$5", ".", -5),
    ("$-5", ".", -5), ("($3.00)", ".", -3), (" $ (12.50)", ".", -12.5), (" $-   ", ".", 0), ("¥12,000", ".", 12000),
    ("US$ 5", ".", 5), ("₹1,23,456.00", ".", 123_456), ("CHF 1’234.50", ",", 1234.5), ("Fr. 12.–", ",", 12),
    ("12,50\u{a0}€", ",", 12.5), ("-1.234,50 €", ",", -1234.5), ("1.234 €", ",", 1234), ("12,50 €", ".", 12.5),
    ("-   €", ",", 0), ("12,- €", ",", 12), ("R$ 1.234,56", ",", 1234.56), ("1 234,50 zł", ",", 1234.5),
    ("990 руб.", ",", 990), ("500円", ".", 500), ("12.5 USD", ".", 12.5), ("\u{200f}12.50 ₪", ".", 12.5),
    ("€ 1.234", ".", nil), ("1,799 €", ".", nil), ("$1,234", ",", nil), ("$", ".", nil), ("$$5", ".", nil),
    ("$5 €", ".", nil), ("$5%", ".", nil), ("12 kg", ".", nil), ("12 PCS", ".", nil), ("$5-10", ".", nil),
    ("--5", ".", nil), ("$5k", ".", nil),
  ]

  @Test(arguments: prices)
  func readsPrices(text: String, decimalMark: Character, expected: Double?) {
    #expect(Cell(text, style: .init(decimalMark: decimalMark)).number == expected)
  }

  @Test func aWorkbooksMarkLeavesNoDoubt() {
    #expect(Cell("1,234", style: .init(decimalMark: ".", isCertain: true)).number == 1234)
    #expect(Cell("$3.499", style: .init(decimalMark: ".", isCertain: true)).number == 3.499)
    #expect(Cell("$3.499").ambiguityNote?.hasSuffix("write 3499 or 3.499") == true)
  }

  @Test func noTextTrapsTheReader() {
    let pieces = [
      ",", ";", "\t", "\"", "\n", "\r", " ", "name", "size", "1", ".", "é", "{", "[", "}", ":", "=\"", "sep=",
    ]
    var state: UInt64 = 6
    for _ in 0..<3000 {
      let text = (0..<24).map { _ in
        state = state &* 6_364_136_223_846_793_005 &+ 1
        return pieces[Int(state >> 40) % pieces.count]
      }
      for start in ["", "name,size\n"] {
        let rows = (try? rows(Array((start + text.joined()).utf8), named: "-")) ?? []
        #expect(rows.map(\.line) == rows.map(\.line).sorted())
        for cell in rows.flatMap({ (try? $0.cells.get()) ?? [] }) { #expect(cell?.number?.isFinite != false) }
      }
    }
  }
}
