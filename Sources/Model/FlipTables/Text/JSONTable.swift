import FlipJSON
import FlipProtocol
import FlipScene

/// Rows that are JSON objects.
struct JSONTable: Table {
  private var values: JSONValues
  private let columns: [String]
  private let optional: Set<String>

  init(_ text: [UInt8], columns: [String], optional: Set<String>, warn: (Diagnostic) -> Void) throws(Problem) {
    values = try JSONValues(text)
    self.columns = columns
    self.optional = optional
    if count == 1, mayWrapRows { values.unwrap() }
    for column in columns { try checkThatSomeRowHas(column, warn: warn) }
  }

  /// Whether the only object will not do as a row, or lacks a column that the objects inside it have.
  private var mayWrapRows: Bool {
    guard let cells = try? self[0].cells.get(), cells.contains(where: { $0 != nil }) else { return true }
    let lists = (try? values[0].value.get().members)?.filter { !ColumnNames(columns).has($0.key) } ?? []
    let innerKeys = lists.flatMap { $0.value.items ?? [] }.flatMap { $0.members ?? [] }.map(\.key)
    let inner = ColumnNames(Array(Set(innerKeys)))
    return zip(columns, cells).contains { column, cell in cell == nil && inner.has(column) }
  }

  /// A column that no row has is a mistake in the template, and is worth one message, which is about the first row.
  private func checkThatSomeRowHas(_ column: String, warn: (Diagnostic) -> Void) throws(Problem) {
    var first: (names: ColumnNames, line: Int)?
    for index in 0..<count {
      let (line, value) = values[index]
      guard let members = try? value.get().members else { continue }
      let names = ColumnNames(members.map(\.key))
      if names.has(column) { return }
      first = first ?? (names, line)
    }
    guard let first else { return }
    if optional.contains(column) {
      first.names.typoWarning(aboutMissing: column, used: columns).map(warn)
      return
    }
    do {
      _ = try first.names.position(of: column)
    } catch {
      throw Problem(.badInput, error.detail, line: first.line)
    }
  }

  var count: Int { values.count }

  var otherColumns: [String] {
    var keys: Set<String> = []
    for index in 0..<count { keys.formUnion((try? values[index].value.get().members)?.map(\.key) ?? []) }
    return ColumnNames(keys.sorted()).others(than: columns)
  }

  subscript(index: Int) -> Row {
    let (line, value) = values[index]
    return Row(line: line, cells: value.flatMap { row in Result { () throws(Problem) in try cells(of: row) } })
  }

  private func cells(of row: JSON) throws(Problem) -> [Cell?] {
    guard let members = row.members else {
      throw Problem(inRow: "a row should be an object, as in {\"name\": \"Ace\"}")
    }
    let names = ColumnNames(members.map(\.key))
    var cells: [Cell?] = []
    var mistakes: [Diagnostic] = []
    for column in columns {
      do throws(Problem) {
        if names.has(column) {
          let value = members[try names.position(of: column)].value
          guard value.members == nil else {
            throw Problem(inRow: "should be text, a number, true, false or a list, not an object", column: column)
          }
          cells.append(Cell(json: value))
        } else if optional.contains(column) {
          cells.append(nil)
        } else {
          throw Problem(inRow: "the row has no such key", remedy: "give it one, or null", column: column)
        }
      } catch {
        mistakes += error.diagnostics
      }
    }
    try Problem.check(mistakes)
    return cells
  }
}
