import FlipJSON
import FlipProtocol

extension Workbook {
  /// The table of the sheet that `--sheet` names, or else of the one visible sheet that has the columns.
  func table(for options: Tables.Options, columns: [String], optional: Set<String>, warn: (Diagnostic) -> Void)
    throws(Problem)
    -> DelimitedTable
  {
    let sheet =
      if let name = options.sheet { try sheet(named: name) } else {
        try sheet(with: columns, optional: optional, prefersFuller: options.prefersFullerSheet)
      }
    do {
      return try DelimitedTable(sheet.text, sheetNumbers: numbers, columns: columns, optional: optional, warn: warn)
    } catch {
      guard sheets.count > 1 else { throw error }
      let detail = "in the sheet \(Suggestion.quote(sheet.name)), \(error.detail)"
      throw Problem(error.code, detail, line: error.line)
    }
  }

  private func sheet(named name: String) throws(Problem) -> Sheet {
    // Excel's own names for sheets do not differ by case alone.
    if let sheet = sheets.first(where: { $0.name.trimmed.lowercased() == name.trimmed.lowercased() }) { return sheet }
    let missing = "the workbook has no sheet \(Suggestion.quote(name)) with cells in it"
    throw Problem(.badInput, "\(missing); it has \(Self.list(sheets))")
  }

  /// When none has all that are needed, it is the nearest one, whose table then says what it lacks.
  private func sheet(with columns: [String], optional: Set<String>, prefersFuller: Bool) throws(Problem) -> Sheet {
    let candidates = sheets.filter { !$0.isHidden }.map { sheet in
      let header = Header(in: sheet.text, columns: columns, isSheet: true)
      return (sheet: sheet, found: Set(columns.filter(ColumnNames(header?.record.cells ?? []).has)))
    }
    let needed = Set(columns).subtracting(optional)
    let usable = candidates.filter { $0.found.isSuperset(of: needed) && (!$0.found.isEmpty || columns.isEmpty) }
    let fitting = usable.filter { sheet in
      !prefersFuller || !usable.contains { sheet.found.isStrictSubset(of: $0.found) }
    }
    guard fitting.count < 2 else {
      let names = Self.list(fitting.map(\.sheet))
      throw Problem(.badInput, "the sheets \(names) could each be the table", remedy: "name one with --sheet")
    }
    guard let best = fitting.first ?? candidates.max(by: { $0.found.count < $1.found.count }) else {
      throw Problem(.badInput, "the workbook shows no cells", remedy: "it needs a header and rows")
    }
    return best.sheet
  }

  private static func list(_ sheets: [Sheet]) -> String {
    sheets.isEmpty ? "none" : sheets.map { Suggestion.quote($0.name) }.joined(separator: ", ")
  }
}
