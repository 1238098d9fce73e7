import FlipEngine
import FlipProtocol
import FlipScene
import FlipTables
import Posix

/// One reading of the job, its table and its files. It goes as far as it can, and keeps what it has found on the way.
struct LoadAttempt {
  private(set) var choice: FormSelection
  /// The stamps of every file that was read, or looked for in vain.
  private(set) var stamps = FileStamps()
  /// Nil when the template could not be read.
  private(set) var form: InputForm?
  /// Nil when there are mistakes.
  private(set) var scene: DrawableJob?
  /// The bytes of the job's file.
  private(set) var text: [UInt8] = []
  private(set) var mistakes: [Diagnostic] = []
  private(set) var warnings: [Diagnostic] = []

  private let sources: PreviewInputs
  private let preparer: Preparer
  private var limits: Limits { preparer.limits }
  var hasViewsColumn: Bool { if case .preset(let preset) = sources.job { preset.hasViewsColumn } else { false } }

  init(_ sources: PreviewInputs, choice: FormSelection, engine: Engine, preparer: Preparer) {
    self.sources = sources
    self.choice = choice
    self.preparer = preparer
    for path in sources.job.paths + [sources.table?.path].compactMap({ $0 }) { stamps.add(path) }
    stamps.add(preparer.fontSources.renewed)
    do {
      try load(readJob(on: engine))
    } catch {
      mistakes = error.diagnostics
    }
    // The fonts' folders are known only once a job has needed fonts, which this one may have been the first to do.
    stamps.add(preparer.fontSources)
  }

  /// Reads `text`, and gives the file against whose folder its paths resolve.
  private mutating func readJob(on engine: Engine) throws(Problem) -> InputFile {
    switch sources.job {
    case .file(let file):
      text = try file.read()
      return file.input
    case .preset(let preset):
      do {
        let written = try preset.write(engine)
        text = Array(written.text.utf8)
        warnings = written.warnings
      } catch {
        throw Problem(error)
      }
      return InputFile("-")
    }
  }

  private mutating func load(_ file: InputFile) throws(Problem) {
    var request = sources.flags.request(.text(text), from: file)
    request.author = .file(name: sources.job.name)
    request.paths.writesOutputs = false
    let template = try request.template(limits: limits)
    var values = try fillForm(of: template)
    values.optional = inputsOfPathsAlone(in: template, of: request)
    request.source = .template(template)
    request.values = values.all
    request.row = choice.row
    request.paths.sender = .form(typed: Set(choice.typed.keys), untyped: values.untyped)
    // The folders are watched also when the job has a mistake, which may be that one of them is missing.
    for (folder, _) in try request.fill(limits: limits).filled.listings {
      stamps.add(Path.resolve(folder.path, in: request.paths.base))
    }
    let read = try request.read(limits: limits)
    for path in read.job.inputPaths(in: read.base) { stamps.add(path) }
    let scene = try DrawableJob(read, preparer: preparer)
    // These are the mistakes that only writing the outputs would run into.
    warnings += read.filled.mistakes.map(\.asWarning) + scene.warnings
    self.scene = scene
  }

  /// The required inputs that only output paths use. The preview writes no output, so it can do without them. They are
  /// found by comparing with a download's template, which has no paths.
  private func inputsOfPathsAlone(in template: Template, of request: JobRequest) -> Set<String> {
    guard let pathless = try? request.choosing(.format(.gif, .all)).template(limits: limits) else { return [] }
    return Set(template.usedInputs.filter(\.isRequired).map(\.name)).subtracting(pathless.usedInputs.map(\.name))
  }

  /// The form has its fields even if the table cannot be read.
  private mutating func fillForm(of template: Template) throws(Problem) -> FormValues {
    var values = FormValues(template: template, typed: choice.typed, flags: sources.flags.values)
    form = InputForm(fields: values.fields)
    guard let file = sources.table else { return values }
    values.cells = try cells(in: file, for: template)
    form?.fields = values.fields
    return values
  }

  /// The chosen row's values, by their names. A row past the table's end becomes its last.
  private mutating func cells(in file: SourceFile, for template: Template) throws(Problem) -> [String: Template.Value] {
    let wanted = template.usedInputs.filter { sources.flags.values[$0.name] == nil }
    let columns = wanted.map(\.name)
    let optional = Set(wanted.filter { !$0.isRequired || choice.typed[$0.name] != nil }.map(\.name))
    var line: Int?
    do {
      let table = try Tables.read(
        file.read(), named: file.input.name, columns: columns, optional: optional, options: sources.tableOptions
      ) { warning in warnings.append(warning.changing { $0.origin.file = file.shortName }) }
      guard table.count > 0 else { throw Problem(.badInput, "the table has no rows") }
      form?.rowCount = table.count
      choice.row = min(max(choice.row, 1), table.count)
      let row = table[choice.row - 1]
      line = row.line
      let cells = try row.cells.get()
      return Dictionary(uniqueKeysWithValues: zip(columns, cells)).compactMapValues {
        $0.map(Template.Value.init(cell:))
      }
    } catch {
      throw Problem(error).inFile(file.shortName).changingEach { $0.origin.line = $0.origin.line ?? line }
    }
  }
}
