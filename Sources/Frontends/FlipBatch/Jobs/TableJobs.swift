import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// A job for each row of a table, made from a template.
package struct TableJobs: JobSource {
  private static let rowsTriedPastLimit = 2

  package let inputs: [String]
  /// The template before the flags were put in.
  let original: JSON
  let flags: any JobFlags
  let template: Template
  /// As the user named it.
  let templateName: String
  /// The template's inputs that no `--set` gives.
  let columns: [String]
  let table: any Table
  let base: String
  let limits: Limits
  private let tableName: String
  private var recordFolder: String?

  /// `warn` is told of a column that may be mistyped.
  package init(
    template path: String, table tablePath: String, options: Tables.Options, limits: Limits, flags: any JobFlags,
    warn: (String) -> Void
  ) throws {
    let templateFile = InputFile(path)
    let tableFile = InputFile(tablePath)
    let templateName = templateFile.name
    let tableName = tableFile.name
    let original: JSON
    do {
      original = try Job.document(templateFile.read(), limits: limits)
    } catch {
      throw SourceError(file: templateName, problem: Problem(error))
    }
    func refusal(_ problem: Problem) -> SourceError {
      let culprits = flags.culprits(of: problem, in: original, limits: limits) { _ in nil }
      return SourceError(file: templateName, problem: problem, flags: culprits)
    }
    do {
      template = try Template(flags.apply(to: original), isGivenValues: true, changedFrom: original)
      try template.checkNames(flags.values.keys)
    } catch {
      throw refusal(Problem(error))
    }
    let wanted = template.usedInputs.filter { flags.values[$0.name] == nil }
    let optional = Set(wanted.filter { !$0.isRequired }.map(\.name))
    columns = wanted.map(\.name)
    do {
      let bytes = try tableFile.read()
      table = try Tables.read(bytes, named: tablePath, columns: columns, optional: optional, options: options) {
        warn("\(tableName): \($0)")
      }
      guard table.count > 0 else { throw Problem(.badInput, "the table has no rows") }
    } catch {
      throw SourceError(file: tableName, problem: Problem(error))
    }
    inputs = [templateFile.absolutePath, tableFile.absolutePath]
    base = templateFile.base
    self.templateName = templateName
    self.tableName = tableName
    self.original = original
    self.flags = flags
    self.limits = limits
    if let problem = templateProblem() {
      throw refusal(problem.withoutLines.located(in: template.document))
    }
    // Records go in the deepest folder that all rows share. The "_" stands for any file in it.
    let fixedFolder = Path.split(template.outputPaths.first?.fixedStart ?? "").folder
    recordFolder = (try? PathPattern(fixedFolder + "/_"))?.anchored(in: base).folder
  }

  package var count: Int { table.count }

  package func item(at index: Int) -> BatchItem {
    let row = table[index]
    let filled = row.cells.flatMap { cells -> Result<FilledTemplate, BatchFault> in
      let filled = fill(template, with: cells, at: index)
      return filled.faults.isEmpty ? .success(filled) : .failure(BatchFault(filled.code, reasons: reasons(in: filled)))
    }
    let values = zip(columns, (try? row.cells.get()) ?? []).compactMap { name, cell in cell.map { (name, $0.text) } }
    return BatchItem(
      row: index + 1, file: tableName, line: row.line, filled: filled, base: base, recordFolder: recordFolder,
      columns: columns, values: values)
  }

  /// As much of a row's job as its cells give.
  func fill(_ template: Template, with cells: [Cell?], at index: Int) -> FilledTemplate {
    var values = flags.values
    for (column, cell) in zip(columns, cells) { values[column] = cell.map(Template.Value.init(cell:)) }
    return template.attempt(values, row: index + 1, limits: flags.templateLimits)
  }

  /// Nil for a row that cannot be read.
  private func fill(at index: Int) -> FilledTemplate? {
    (try? table[index].cells.get()).map { fill(template, with: $0, at: index) }
  }

  package func files(at index: Int) -> (inputs: [String], outputs: [PathPattern]) {
    guard let filled = fill(at: index) else { return ([], []) }
    return (Job.salvaged(from: filled.document, limits: limits)?.inputPaths(in: base) ?? [], outputs(of: filled))
  }

  package func outputs(at index: Int) -> [PathPattern] { fill(at: index).map(outputs) ?? [] }

  private func outputs(of filled: FilledTemplate) -> [PathPattern] {
    if filled.faults.contains(where: \.isGapInOutput) { return [] }
    let paths = filled.document.outputEntries.compactMap(\.json.outputPath)
    return paths.compactMap { try? PathPattern($0).anchored(in: base) }
  }

  package func columns(at pointer: String) -> [String] { template.inputNames(at: pointer).filter(columns.contains) }

  /// Whether the row can make a difference at a place of the template.
  private func varies(at pointer: String) -> Bool { !columns(at: pointer).isEmpty || template.usesRow(at: pointer) }

  /// What would fail every row whatever its values. That is said once, and not for each of thousands of rows.
  private func templateProblem() -> Problem? {
    var common: [Problem.Entry]?
    var code = Problem.Code.invalidJob
    for index in 0..<count where common?.isEmpty != true {
      guard let filled = fill(at: index) else { continue }
      let faults = filled.faults.filter { !$0.names.contains(where: columns.contains) }
      guard faults.count == filled.faults.count else { continue }
      code = filled.code
      let own = faults.isEmpty ? mistakesOfTemplate(in: filled) : Problem(JobError(faults.map(\.mistake))).entries
      common = common?.filter(own.contains) ?? own
      // Reaching a limit is slow work, so a few rows that all reach it speak for the rest.
      if code == .limitExceeded, index >= Self.rowsTriedPastLimit { break }
    }
    if let common, !common.isEmpty { return Problem(code, entries: common) }
    let paths = template.outputPaths
    guard !paths.isEmpty else { return .noOutput }
    for path in paths {
      if path.runsIntoFrameNumber {
        let detail = "a value would run into the frame's number, so two rows could share a file; put - or / before %d"
        return Problem(.invalidJob, detail, pointer: path.pointer)
      }
      if !path.isConditional, !varies(at: path.pointer + "/path"), count > 1 {
        let detail = "all \(count) rows would write to one path; put a placeholder in it, such as {{_row}}"
        return Problem(.invalidJob, detail, pointer: path.pointer)
      }
    }
    return nil
  }

  /// The mistakes in a row's job for which none of the row's values can be to blame.
  private func mistakesOfTemplate(in filled: FilledTemplate) -> [Problem.Entry] {
    func isFixed(_ pointer: String) -> Bool { !varies(at: filled.origin(of: pointer).pointer) }
    func explained(_ entries: [Problem.Entry]) -> [Problem.Entry] {
      filled.withoutRepeats(entries) { ($0.pointer, $0.detail) }.map { filled.explain($0, except: Set(columns)) }
    }
    let job: Job
    do {
      job = try Job(filled.document, limits: limits)
    } catch {
      // Values go only into strings, so an unknown key is the template's even when it holds a placeholder.
      let mistakes = error.mistakes.filter { $0.kind == .unknownKey || isFixed($0.pointer ?? "") }
      return mistakes.isEmpty ? [] : explained(Problem(JobError(mistakes)).entries)
    }
    var entries: [Problem.Entry] = []
    // A daemon may have a shader of that name in a folder of its own.
    for (asset, pointer) in job.assets where asset.kind != .shader && job.dataURI(of: asset) == nil && isFixed(pointer)
    {
      let path = PathRules.anywhere.path(of: asset.name, in: base)
      do {
        _ = try FileStatus(path: path)
      } catch {
        entries += Problem(error, reading: asset, at: .file(path, .anywhere), pointer: pointer).entries
      }
    }
    return explained(entries)
  }
}
