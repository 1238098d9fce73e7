import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipTables
import Posix

/// Jobs that are written out: job files, folders of them, and JSON Lines.
package struct FileJobs: JobSource {
  private enum Entry {
    /// A job that has a file to itself.
    case file(InputFile)
    /// One of several jobs in a file.
    case line(of: InputFile, JSONValues, index: Int)
  }

  private var entries: [Entry] = []
  /// The files that hold several jobs. No output may replace one.
  private var lists: [String] = []
  private let limits: Limits
  private let flags: JobFlags

  /// Lists the jobs. It throws for an operand that cannot be read or holds none.
  package init(_ operands: [String], limits: Limits, flags: JobFlags) throws(Problem) {
    self.limits = limits
    self.flags = flags
    for operand in operands {
      do {
        try add(operand)
      } catch {
        let problem = error is SystemError ? Problem(.badInput, "cannot be read: \(error)") : Problem(error)
        throw problem.inFile(InputFile(operand).name)
      }
    }
    if count == 1, lacksRows(item(at: 0)) {
      let problem = Problem(
        .invalidJob, "the output's path has a placeholder", remedy: "give its rows with --data TABLE")
      throw problem.inFile(item(at: 0).file)
    }
  }

  /// Whether a job looks like the template of a table that was forgotten.
  private func lacksRows(_ item: BatchItem) -> Bool {
    guard let filled = item.filledJob?.filled else { return false }
    let missing = filled.mistakes.filter { $0.code == .missingValue }.flatMap(\.origin.inputs)
    let inPaths = filled.template.outputPaths.flatMap { filled.template.inputNames(at: $0.pointer + "/path") }
    return inPaths.contains(where: missing.contains)
  }

  private mutating func add(_ operand: String) throws {
    let file = InputFile(operand)
    let kind = file.isStandardInput ? .other : try FileStatus(path: operand).kind
    let ending = Path.fileExtension(operand)
    if kind == .folder {
      // Sorted, so that every shard numbers the jobs alike. A report in the folder is JSON Lines, and so is left out.
      let names = try Folder(path: operand).names().filter { !$0.hasPrefix(".") && Path.fileExtension($0) == "json" }
      guard !names.isEmpty else { throw Problem(.badInput, "the folder holds no .json files") }
      entries += names.sorted().map { .file(InputFile(Path.resolve($0, in: operand))) }
    } else if ["csv", "tsv", "xlsx", "xls", "ods"].contains(ending) {
      throw Problem(.badInput, "this is a table, not a job", remedy: "use flipd batch TEMPLATE --data TABLE")
    } else if kind == .file, ending == "json", !holdsSeveral(file) {
      entries.append(.file(file))
    } else {
      let values = try JSONValues(TextDecoding.utf8(from: file.read()), limits: limits)
      guard values.count > 0 else { throw Problem(.badInput, "there are no jobs in it") }
      entries += (0..<values.count).map { .line(of: file, values, index: $0) }
      lists.append(file.absolutePath)
    }
  }

  /// Whether a file holds a list, or more than one value.
  private func holdsSeveral(_ file: InputFile) -> Bool {
    guard var reader = try? JSONReader(file.read()), let first = try? reader.next() else { return false }
    return first.items != nil || (try? reader.next()) != nil
  }

  package var count: Int { entries.count }

  package func item(at index: Int) -> BatchItem {
    switch entries[index] {
    case .file(let file):
      let source = Result { () throws(Problem) in JobRequest.Source.text(try file.read()) }
      var item = item(at: index, from: source, in: file, line: nil)
      item.ownPath = file.absolutePath
      return item
    case .line(let file, let values, let position):
      let (line, document) = values[position]
      return item(at: index, from: document.map(JobRequest.Source.document), in: file, line: line)
    }
  }

  private func item(at index: Int, from source: Result<JobRequest.Source, Problem>, in file: InputFile, line: Int?)
    -> BatchItem
  {
    let request = source.map { source in
      var request = flags.request(source, from: file)
      request.paths.otherInputs += lists
      return request
    }
    return BatchItem(row: index + 1, file: file.name, line: line, request: request, limits: limits)
  }
}
