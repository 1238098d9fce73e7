import FlipEngine
import FlipProtocol
import FlipScene
import FlipTables
import Posix

/// A job for each row of a table, made from a template.
package struct TableJobs: JobSource {
  let template: Template
  /// The template's inputs that no `--set` gives.
  let columns: [String]
  /// What the requests of all rows have in common.
  let common: JobRequest
  let limits: Limits
  private let table: any Table
  private let templateName: String
  private let tableName: String
  private var recordFolder: String?

  /// `warn` is told of a column that may be mistyped.
  package init(
    template path: String, table tablePath: String, options: Tables.Options, limits: Limits, flags: JobFlags,
    warn: (Diagnostic) -> Void
  ) throws(Problem) {
    let templateFile = InputFile(path)
    let tableFile = InputFile(tablePath)
    var common: JobRequest
    do {
      common = flags.request(.text(try templateFile.read()), from: templateFile)
      template = try common.template(limits: limits)
      try template.checkNames(flags.values.keys)
    } catch {
      throw error.inFile(templateFile.name)
    }
    let wanted = template.usedInputs.filter { flags.values[$0.name] == nil }
    columns = wanted.map(\.name)
    table = try Self.read(tableFile, named: tablePath, for: wanted, options: options, warn: warn)
    common.source = .template(template)
    common.author = .file(name: templateFile.name, columns: columns)
    common.paths.otherInputs.append(tableFile.absolutePath)
    self.common = common
    self.limits = limits
    templateName = templateFile.name
    tableName = tableFile.name
    try checkTemplate()
    // Records go in the deepest folder that all rows share. The "_" stands for any file in it.
    let fixedFolder = Path.split(template.outputPaths.first?.fixedStart ?? "").folder
    recordFolder = (try? PathPattern(fixedFolder + "/_"))?.anchored(in: common.paths.base).folder
  }

  private static func read(
    _ file: InputFile, named path: String, for inputs: [Template.Input], options: Tables.Options,
    warn: (Diagnostic) -> Void
  ) throws(Problem) -> any Table {
    let optional = Set(inputs.filter { !$0.isRequired }.map(\.name))
    do {
      let table = try Tables.read(
        file.read(), named: path, columns: inputs.map(\.name), optional: optional, options: options
      ) { warning in warn(warning.changing { $0.origin.file = file.name }) }
      guard table.count > 0 else { throw Problem(.badInput, "the table has no rows") }
      return table
    } catch {
      throw Problem(error).inFile(file.name)
    }
  }

  package var count: Int { table.count }

  package func item(at index: Int) -> BatchItem {
    let row = table[index]
    let request = row.cells.map { cells in
      var request = common
      request.row = index + 1
      for (column, cell) in zip(columns, cells) { request.values[column] = cell.map(Template.Value.init(cell:)) }
      return request
    }
    var item = BatchItem(row: index + 1, file: tableName, line: row.line, request: request, limits: limits)
    item.tableRow = BatchItem.TableRow(
      templateName: templateName, columns: columns, cells: (try? row.cells.get()) ?? [], recordFolder: recordFolder)
    return item
  }
}
