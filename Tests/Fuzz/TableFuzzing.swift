import FlipJSON
import FlipScene
import FlipTables
import Testing

extension Fuzz {
  private static let template = """
    {"size": [8, 8], "fps": "{{fps}}", "output": "out/{{name}}-{{_row}}.gif", "layers": [{"text": "{{{{ {{name}}",
     "animations": [{"to": {"opacity": 0}, "duration": "{{seconds}}", "repeat": "{{passes}}"}]}]}
    """
  private static let columns = ["name", "fps", "seconds", "passes"]

  @Test func tables() throws {
    try Campaign.run("tables") { campaign in
      var source = Array(Self.template.utf8)
      var table = campaign.dice.table(of: Self.columns)
      if campaign.dice.chance(0.1) { source = campaign.dice.damage(source) }
      if campaign.dice.chance(0.7) { table = campaign.dice.damage(table) }
      let name = campaign.dice.pick(["-", "-", "-", "rows.csv", "rows.jsonl"])
      try campaign.note(source + "\n\(name)\n".utf8 + table)
      guard let template = try? Template(parsing: source),
        let rows = try? Tables.read(table, named: name, columns: template.usedInputs.map(\.name))
      else { return false }
      for index in 0..<rows.count {
        guard let cells = try? rows[index].cells.get() else { continue }
        let names = template.usedInputs.map(\.name)
        try promise(cells.count == names.count, "a row has a cell for each column")
        try promise(
          cells.allSatisfy { $0?.number == nil || $0?.ambiguityNote == nil }, "no doubtful cell counts as a number")
        let values = Dictionary(uniqueKeysWithValues: zip(names, cells.map { Template.Value(cell: $0 ?? Cell("")) }))
        let filled = template.fill(values, limits: Limits())
        if filled.mistakes.isEmpty { _ = try campaign.exercise(filled.document) }
      }
      return true
    }
  }
}

extension Dice {
  /// A few rows as delimited text, a JSON list or JSON Lines.
  fileprivate mutating func table(of columns: [String]) -> [UInt8] {
    let rows = (0..<roll(1...3)).map { _ in columns.map { _ in cell() } }
    if chance(0.3) {
      let objects = rows.map { JSON(.object(zip(columns, $0).map { JSON.Member($0, .string($1)) })) }
      let list = JSON.array(objects)
      return save(
        pick([list.compact, JSON.object(["rows": list]).compact, objects.map(\.compact).joined(separator: "\n")]))
    }
    let separator = pick([",", ";", "\t", "|"])
    let lines = ([columns] + rows).map { $0.map { chance(0.3) ? "\"\($0)\"" : $0 }.joined(separator: separator) }
    let title = pick([[], [], ["Cards", ""], ["sep=" + separator]])
    return save((title + lines).joined(separator: pick(["\n", "\r\n", "\r"])))
  }

  private mutating func cell() -> String {
    if chance(0.6) { return pick(["1", "1000", "1e9"]) }
    return pick(chance(0.7) ? Extremes.numerals : Extremes.marks)
  }
}
