import FlipEngine
import FlipProtocol
import FlipScene
import FlipTables
import FlipWire
import Posix

/// What the command line gives a preview.
package struct PreviewInputs: Sendable {
  let job: JobSource
  let table: SourceFile?
  let tableOptions: Tables.Options
  let flags: JobFlags

  /// Throws when a file cannot be read. Its contents may be wrong, since they can be mended.
  package init(job: String, table: String?, tableOptions: Tables.Options, flags: JobFlags) throws(Problem) {
    self.job = .file(try SourceFile(job, called: "job", limit: flags.templateLimits.count(.jobBytes)))
    self.table = try table.map { path throws(Problem) in
      try SourceFile(path, called: "table", limit: SourceFile.mostTableBytes)
    }
    self.tableOptions = tableOptions
    self.flags = flags
  }

  package init(_ preset: PresetSource) {
    job = .preset(preset)
    table = nil
    tableOptions = Tables.Options()
    flags = JobFlags()
  }
}

/// A job that a command such as `flipd pan` writes, and writes again when one of its files changes.
package struct PresetSource: Sendable {
  package typealias Writing = @Sendable (Engine) throws -> (text: String, warnings: [Diagnostic])

  let name: String
  /// The files and folders that it is made from.
  let paths: [String]
  let hasViewsColumn: Bool
  let write: Writing

  package init(name: String, paths: [String], hasViewsColumn: Bool, write: @escaping Writing) {
    self.name = name
    self.paths = paths
    self.hasViewsColumn = hasViewsColumn
    self.write = write
  }
}

/// Where the previewed job comes from.
enum JobSource: Sendable {
  case file(SourceFile)
  case preset(PresetSource)

  var name: String {
    switch self {
    case .file(let file): file.shortName
    case .preset(let preset): preset.name
    }
  }

  var paths: [String] {
    switch self {
    case .file(let file): file.path.map { [$0] } ?? []
    case .preset(let preset): preset.paths
    }
  }
}

/// A job or a table that is read again whenever it changes. A pipe is read only once.
struct SourceFile: Sendable {
  static let mostTableBytes = 1 << 30

  let input: InputFile
  private let noun: String
  private let limit: Int
  private var piped: [UInt8]?

  init(_ operand: String, called noun: String, limit: Int) throws(Problem) {
    input = InputFile(operand)
    self.noun = noun
    self.limit = limit
    let bytes = try read()
    if (try? FileStatus(path: operand))?.kind != .file { piped = bytes }
  }

  /// The name without its folder.
  var shortName: String { Path.split(input.name).name }
  /// Nil for a pipe.
  var path: String? { piped == nil ? input.absolutePath : nil }

  func read() throws(Problem) -> [UInt8] {
    do {
      return try piped ?? input.read(limit: limit)
    } catch {
      throw Problem(.badInput, "cannot read the \(noun) \(Problem.quote(path: input.name)): \(error)")
    }
  }
}
