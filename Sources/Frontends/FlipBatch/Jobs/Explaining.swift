import FlipJSON
import FlipProtocol
import FlipScene

extension BatchItem {
  /// Adds to a failed job's problem what else is wrong with the job, and puts it all in terms of what the user wrote.
  /// The mistakes come in the order in which the template uses the columns, and then by their lines.
  func explain(_ problem: Problem) -> Problem {
    problem.replacingAll { known in
      let all = completing(known).enumerated().sorted { rank(of: $0) < rank(of: $1) }
      return all.map { $0.element.changing(placeInBatch) }
    }
  }

  private var columns: [String] { tableRow?.columns ?? [] }

  private func rank(of mistake: (offset: Int, element: Diagnostic)) -> (Int, Int, Int) {
    let origin = mistake.element.origin
    let column = origin.inputs.first.flatMap(columns.firstIndex) ?? .max
    return (column, isRow ? 0 : origin.line ?? 0, mistake.offset)
  }

  private func completing(_ known: [Diagnostic]) -> [Diagnostic] {
    // A template that has passed a limit is not filled in again, since that is slow.
    guard known.first?.code != .templateTooLarge, let filledJob else { return known }
    let filled = filledJob.filled
    let finder = MistakeFinder(filled.document, base: filledJob.base, limits: limits)
    let emptyCells = emptyCells(in: filled, behind: finder.lostFiles.map(\.asset))
    let lacking = (filled.mistakes + emptyCells).compactMap(\.origin.pointer)
    // A place that lacks a value is reported already, so other mistakes there are left out.
    let others = finder.completing(known).filter { mistake in
      guard let pointer = mistake.pointer, !pointer.isEmpty else { return true }
      let place = filled.origin(of: pointer).pointer + "/"
      return !lacking.contains { ($0 + "/").hasPrefix(place) }
    }
    return filledJob.map.trace(diagnostics: emptyCells + others).map(inTermsOfCells)
  }

  /// The cells that are to blame for files that cannot be opened, since they left a gap in those files' paths.
  private func emptyCells(in filled: FilledTemplate, behind lost: [Asset]) -> [Diagnostic] {
    let names = Set(lost.map(\.name))
    let gaps = filled.gaps.filter { names.contains($0.path) && columns.contains($0.name) }
    return gaps.sorted { ($0.pointer, $0.name) < ($1.pointer, $1.name) }.map { gap in
      let line = filled.template.document.line(at: gap.pointer)
      let origin = Diagnostic.Origin(pointer: gap.pointer, line: line, inputs: [gap.name])
      return Diagnostic(.badInput, Self.complaint(ofEmptyCellIn: gap.kind), origin: origin)
    }
  }

  private static func complaint(ofEmptyCellIn kind: String) -> String {
    "the cell is empty, but the \(kind)'s path needs it"
  }

  /// Says more of a mistake where a cell has led to it.
  private func inTermsOfCells(_ mistake: Diagnostic) -> Diagnostic {
    let inputs = mistake.origin.inputs
    if mistake.code == .emptyValueInOutputPath, !inputs.isEmpty {
      return Diagnostic(mistake.code, Self.complaint(ofEmptyCellIn: "output"), origin: .init(inputs: inputs))
    }
    let ambiguityNotes = (tableRow?.namedCells ?? []).filter { inputs.contains($0.column) }.compactMap(
      \.cell.ambiguityNote)
    guard mistake.code == .wrongValue, let ambiguityNote = ambiguityNotes.first else { return mistake }
    return mistake.changing { $0.remedy = $0.remedy.map { "\($0); \(ambiguityNote)" } ?? ambiguityNote }
  }

  /// A message starts with the job's own line in its table or its list, so no other line may stand there.
  private func placeInBatch(_ mistake: inout Diagnostic) {
    guard line != nil else { return }
    let isInTemplate = mistake.origin.file != nil && mistake.origin.flags == nil
    if let tableRow, let templateLine = mistake.origin.line, isInTemplate {
      mistake.origin.notes.append("\(tableRow.templateName), line \(templateLine)")
    }
    mistake.origin.line = nil
    mistake.origin.column = nil
  }
}
