import FlipJSON
import FlipScene
import Testing

/// What a template makes of the words that spreadsheets write.
@Suite struct SpreadsheetCellTests {
  private func layers(_ layers: String, parameters: String = "{}", cell: String) throws -> [Layer] {
    let source = #"{"size": [8, 8], "parameters": \#(parameters), "layers": [\#(layers)]}"#
    return try Template(parsing: source.utf8).job(values: ["a": Template.Value(cell: Cell(cell))]).layers
  }

  @Test(arguments: ["FALSCH", "Faux", "falso", "ONWAAR", "ЛОЖЬ", "ложь", "FAŁSZ", "YANLIŞ", "EPÄTOSI", " N ", "Off"])
  func aWordForFalseCountsWhereOnlyConditionsReadIt(word: String) throws {
    #expect(try layers(#"{"if": "{{a}}"}"#, cell: word).isEmpty)
    #expect(try layers(#"{"unless": "{{a}}"}"#, cell: word).count == 1)
    #expect(try layers(#"{"if": "{{a}}", "text": "{{a}}"}"#, cell: word).count == 1)
    let renamed = #"{"b": {"from": "a"}}"#
    #expect(try layers(#"{"if": "{{a}}", "text": "{{b}}"}"#, parameters: renamed, cell: word).count == 1)
  }

  @Test(arguments: ["WAHR", "VRAI", "ИСТИНА", "y", "on", "x", "offer"])
  func otherWordsAreTrue(word: String) throws {
    #expect(try layers(#"{"if": "{{a}}"}"#, cell: word).count == 1)
  }

  @Test func eachKeyOfAnItemIsJudgedByItself() throws {
    let list = #"[{"on": "off", "size": "M"}, {"on": "on", "size": "N"}]"#
    let inner = #"{"if": "{{_item.size}}", "text": "{{_item.size}}"}"#
    let kept = try layers(#"{"each": "{{a}}", "if": "{{_item.on}}", "layers": [\#(inner)]}"#, cell: list)
    #expect(kept.map { $0.front.layers.first?.text?.string } == ["N"])
  }

  @Test(arguments: [("WAHR", true), ("falsch", false), ("TRUE", true)])
  func aKeyOfTrueOrFalseTakesTheSpreadsheetsWords(word: String, expected: Bool) throws {
    #expect(try layers(#"{"text": {"string": "a", "italic": "{{a}}"}}"#, cell: word)[0].text?.italic == expected)
  }

  @Test(arguments: ["#N/A", "#DIV/0!", " #REF! ", "#NV", "#¡VALOR!", "#Н/Д", "#SPILL!", "Err:502", "##########"])
  func anErrorFailsWhereverItIsUsed(error: String) {
    for layer in [#"{"text": "No. {{a}}"}"#, #"{"if": "{{a}}"}"#] {
      let said = #expect(throws: Problem.self) {
        try layers(layer, parameters: #"{"a": {"default": 1}}"#, cell: error)
      }
      #expect(said?.description.contains("error " + error.trimmed) == true)
    }
  }

  @Test(arguments: ["#1", "#f00", "#WIN!", "N/A", "#N/A today", "###", "Err:"])
  func textThatOnlyLooksLikeAnErrorIsDrawn(text: String) throws {
    #expect(try layers(#"{"text": "{{a}}"}"#, cell: text)[0].text?.string == text)
  }

  @Test func anErrorThatIsLeftOutOrMappedDoesNoHarm() throws {
    #expect(try layers(#"{"if": false, "text": "{{a}}"}"#, cell: "#N/A").isEmpty)
    let mapped = ##"{"a": {"map": {"#N/A": "none"}}}"##
    #expect(try layers(#"{"text": "{{a}}"}"#, parameters: mapped, cell: "#N/A")[0].text?.string == "none")
  }
}
