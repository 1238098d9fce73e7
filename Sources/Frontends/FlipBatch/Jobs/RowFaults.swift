import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire

extension TableJobs {
  /// Gives each mistake of a row its columns or its flags, in the order in which the template uses the columns.
  package func explain(_ fault: BatchFault, at index: Int) -> BatchFault {
    guard let cells = try? table[index].cells.get() else { return fault }
    let filled = fill(template, with: cells, at: index)
    if filled.code == .limitExceeded { return fault }
    let survey = Survey(filled.document, base: base, limits: limits)
    let lost = Set(survey.lostFiles.map(\.asset.name))
    let gaps = filled.gaps.filter { lost.contains($0.path) && columns.contains($0.name) }.sorted {
      ($0.pointer, $0.name) < ($1.pointer, $1.name)
    }

    // A place that lacks a value would only be found wrong again, in other words.
    let lacking = filled.faults.compactMap(\.mistake.pointer) + gaps.map(\.pointer)
    var entries = survey.completing(filled.faults.isEmpty ? fault.problem.withoutLines.entries : [])
    entries.removeAll { entry in
      guard let pointer = entry.pointer, !pointer.isEmpty else { return false }
      let place = filled.origin(of: pointer).pointer + "/"
      return lacking.contains { ($0 + "/").hasPrefix(place) }
    }
    entries = filled.withoutRepeats(entries) { ($0.pointer, $0.detail) }

    let others = zip(entries, culprits(of: entries, cells: cells, at: index)).map { entry, flags in
      var reason = BatchFault.Reason(entry: entry, flags: flags)
      reason.columns = columns(at: entry.pointer.map { filled.origin(of: $0).pointer } ?? "")
      if survey.wrongValues.contains(entry.pointer) { reason.entry.detail += doubt(about: reason.columns, in: cells) }
      reason.entry = filled.explain(reason.entry, except: Set(columns))
      return placed(reason)
    }
    let reasons = reasons(in: filled) + gaps.map { gap(in: $0.name, neededBy: $0.kind, at: $0.pointer) } + others
    func rank(_ reason: BatchFault.Reason) -> Int { reason.columns.first.flatMap(columns.firstIndex) ?? .max }
    return BatchFault(fault.code, reasons: reasons.sorted { rank($0) < rank($1) })
  }

  /// What kept a row's values from going into the template.
  func reasons(in filled: FilledTemplate) -> [BatchFault.Reason] {
    filled.faults.map { fault in
      let used = fault.names.filter(columns.contains)
      if fault.isGapInOutput, let column = used.first { return gap(in: column, neededBy: "output", at: nil) }
      let mistake = fault.mistake
      let entry = Problem.Entry(detail: mistake.message, pointer: mistake.pointer, line: mistake.line, column: nil)
      return placed(BatchFault.Reason(entry: entry, columns: used))
    }
  }

  private func gap(in column: String, neededBy kind: String, at pointer: String?) -> BatchFault.Reason {
    let detail = "the cell is empty, but the \(kind)'s path needs it"
    let line = pointer.flatMap(template.document.line)
    return placed(.init(entry: .init(detail: detail, pointer: pointer, line: line, column: nil), columns: [column]))
  }

  /// A row's message starts with its line in the table, so the line in the template goes at its end.
  private func placed(_ reason: BatchFault.Reason) -> BatchFault.Reason {
    var reason = reason
    if let line = reason.entry.line, reason.flags == nil { reason.entry.detail += " (\(templateName), line \(line))" }
    reason.entry.line = nil
    return reason
  }

  private func doubt(about names: [String], in cells: [Cell?]) -> String {
    let doubts = zip(columns, cells).compactMap { name, cell in names.contains(name) ? cell?.doubt : nil }
    return doubts.first.map { "; " + $0 } ?? ""
  }

  private func culprits(of entries: [Problem.Entry], cells: [Cell?], at index: Int) -> [String?] {
    if entries.isEmpty { return [] }
    return flags.culprits(of: Problem(.invalidJob, entries: entries), in: original, limits: limits) { document in
      guard let other = try? Template(document, isGivenValues: true) else { return nil }
      // A column that only the template with other flags uses gets its own name for a value.
      var values = flags.values
      for input in other.inputs where input.isRequired && values[input.name] == nil {
        values[input.name] = Template.Value(input.name)
      }
      for case (let column, let cell?) in zip(columns, cells) { values[column] = Template.Value(cell: cell) }
      return other.attempt(values, row: index + 1, limits: flags.templateLimits).document
    }
  }
}

extension FilledTemplate {
  /// Of the problem that its faults make.
  var code: Problem.Code { faults.first?.mistake.kind == .limit ? .limitExceeded : .invalidJob }
}
