import FlipBatch
import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// One reading of the job, its table and its files. It goes as far as it can, and keeps what it has found on the way.
struct Loading {
  private(set) var choice: Choice
  /// Of every file that was read or missed.
  private(set) var stamps = FileStamps()
  /// Nil when the template could not be read.
  private(set) var form: Form?
  /// Nil when there are mistakes.
  private(set) var scene: Scene?
  private(set) var mistakes: [Remark] = []
  private(set) var warnings: [Remark] = []

  /// A mistake of the table, and not of the job.
  private struct TableMistake: Error {
    let remarks: [Remark]
  }

  private let sources: Sources
  private let preparer: Preparer
  private var limits: Limits { preparer.limits }

  init(_ sources: Sources, choice: Choice, preparer: Preparer) {
    self.sources = sources
    self.choice = choice
    self.preparer = preparer
    for path in [sources.job.path, sources.table?.path].compactMap({ $0 }) { stamps.add(path) }
    stamps.add(preparer.fontSources.renewed)
    var text: [UInt8] = []
    do {
      text = try sources.job.read()
      try load(Job.document(text, limits: limits))
    } catch let mistake as TableMistake {
      mistakes = mistake.remarks
    } catch {
      mistakes = Problem(error).entries.map { Remark($0, in: sources.job.shortName, text: text) }
    }
    // The first job with a text is what brings the fonts' folders to light.
    stamps.add(preparer.fontSources)
  }

  private mutating func load(_ original: JSON) throws {
    let document = sources.flags.apply(to: original)
    let isGivenValues = !sources.flags.values.isEmpty || sources.table != nil
    let template = try Template(document, isGivenValues: isGivenValues, changedFrom: original)
    do {
      try load(template)
    } catch let problem as Problem where template.inputs.isEmpty {
      // A batch's template declares nothing, so its placeholders count as text. Where they are in the way, the form can
      // give them values.
      guard let open = try? Template(document, isGivenValues: true, changedFrom: original),
        problem.entries.contains(where: { $0.pointer.map(open.inputNames)?.isEmpty == false })
      else { throw problem }
      try load(open)
    }
  }

  private mutating func load(_ template: Template) throws {
    var values = FormValues(template: template, typed: choice.typed, flags: sources.flags.values)
    form = Form(fields: values.fields)
    if let file = sources.table {
      values.cells = try cells(in: file, for: template)
      form?.fields = values.fields
    }
    try template.checkNames(sources.flags.values.keys)
    let filled = template.attempt(values.all, row: choice.row, limits: limits)
    // No output is written, so a value that only an output's path needs may stay empty.
    let faults = filled.faults.filter { !$0.isGapInOutput }
    guard faults.isEmpty else { throw JobError(faults.map(\.mistake)) }
    do {
      let job = try Job(filled.document, limits: limits)
      if !choice.typed.isEmpty { try checkTypedPaths(of: job, filled, values) }
      for path in job.inputPaths(in: base) { stamps.add(path) }
      let scene = try Scene(job, filled: filled, base: base, preparer: preparer)
      let gaps = filled.faults.map { "\($0.mistake.pointer ?? ""): \($0.mistake.message)" }
      for warning in gaps + scene.warnings {
        warnings.append(Remark(warning: warning, in: sources.job.shortName, document: template.document))
      }
      self.scene = scene
    } catch {
      throw Problem(error).explained(by: filled)
    }
  }

  private var base: String { sources.job.input.base }

  private func checkTypedPaths(of job: Job, _ filled: FilledTemplate, _ values: FormValues) throws {
    let untyped = filled.template.attempt(values.untyped, row: choice.row, limits: limits)
    let untypedJob = Job.salvaged(from: untyped.document, limits: limits)
    try TypedPaths(of: filled, typed: Set(choice.typed.keys), untyped: untypedJob, base: base).check(job)
  }

  /// The chosen row's values, by their names. A row past the table's end becomes its last.
  private mutating func cells(in file: SourceFile, for template: Template) throws -> [String: Template.Value] {
    let wanted = template.usedInputs.filter { sources.flags.values[$0.name] == nil }
    let columns = wanted.map(\.name)
    let optional = Set(wanted.filter { !$0.isRequired || choice.typed[$0.name] != nil }.map(\.name))
    var line: Int?
    do {
      let table = try Tables.read(
        file.read(), named: file.input.name, columns: columns, optional: optional, options: sources.tableOptions
      ) { warnings.append(Remark(warning: $0, in: file.shortName, document: .null)) }
      guard table.count > 0 else { throw Problem(.badInput, "the table has no rows") }
      form?.rowCount = table.count
      choice.row = min(max(choice.row, 1), table.count)
      let row = table[choice.row - 1]
      line = row.line
      let cells = try row.cells.mapError(\.problem).get()
      return Dictionary(uniqueKeysWithValues: zip(columns, cells)).compactMapValues {
        $0.map(Template.Value.init(cell:))
      }
    } catch {
      var entries = Problem(error).entries
      for index in entries.indices { entries[index].line = entries[index].line ?? line }
      throw TableMistake(remarks: entries.map { Remark($0, in: file.shortName) })
    }
  }
}
