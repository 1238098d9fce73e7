import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Jobs that are written out: job files, folders of them, and JSON Lines.
package struct FileJobs: JobSource {
  private enum Entry {
    /// A job that has a file to itself.
    case file(InputFile)
    /// One of several jobs in a file.
    case line(of: InputFile, JSONValues, index: Int)
  }

  package private(set) var inputs: [String] = []
  private var entries: [Entry] = []
  private let limits: Limits
  private let flags: any JobFlags

  /// Lists the jobs. It throws a `SourceError` for an operand that cannot be read or holds none.
  package init(_ operands: [String], limits: Limits, flags: any JobFlags) throws {
    self.limits = limits
    self.flags = flags
    for operand in operands {
      do {
        try add(operand)
      } catch {
        let problem = error is SystemError ? Problem(.badInput, "cannot be read: \(error)") : Problem(error)
        throw SourceError(file: InputFile(operand).name, problem: problem)
      }
    }
    if count == 1, (try? item(at: 0).filled.get())?.isChanged == false,
      outputPaths(of: item(at: 0)).contains(where: Template.hasPlaceholder)
    {
      let problem = Problem(.invalidJob, "the output's path has a placeholder; give its rows with --data TABLE")
      throw SourceError(file: item(at: 0).file, problem: problem)
    }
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
      throw Problem(.badInput, "this is a table, not a job; use flipd batch TEMPLATE --data TABLE")
    } else if kind == .file, ending == "json", !holdsSeveral(file) {
      entries.append(.file(file))
    } else {
      let values = try JSONValues(TextDecoding.utf8(from: file.read()), limits: limits)
      guard values.count > 0 else { throw Problem(.badInput, "there are no jobs in it") }
      entries += (0..<values.count).map { .line(of: file, values, index: $0) }
      inputs.append(file.absolutePath)
    }
  }

  /// Whether a file holds a list, or more than one value.
  private func holdsSeveral(_ file: InputFile) -> Bool {
    guard var reader = try? JSONReader(file.read()), let first = try? reader.next() else { return false }
    return first.items != nil || (try? reader.next()) != nil
  }

  package var count: Int { entries.count }

  package func item(at index: Int) -> BatchItem {
    let (file, line, original) = jobAsWritten(at: index)
    let filled = original.flatMap { original in
      Result { try flags.fill(original) }.mapError { BatchFault(line == nil ? Problem($0) : Problem($0).withoutLines) }
    }
    return BatchItem(
      row: index + 1, file: file.name, line: line, filled: filled, base: file.base,
      inputs: line == nil ? [file.absolutePath] : [])
  }

  /// The line is nil for a job that has a file to itself.
  private func jobAsWritten(at index: Int) -> (file: InputFile, line: Int?, document: Result<JSON, BatchFault>) {
    switch entries[index] {
    case .file(let file):
      return (file, nil, Result { try Job.document(file.read(), limits: limits) }.mapError { BatchFault(Problem($0)) })
    case .line(let file, let values, let position):
      let (line, document) = values[position]
      return (file, line, document)
    }
  }

  package func files(at index: Int) -> (inputs: [String], outputs: [PathPattern]) {
    let item = item(at: index)
    let job = (try? item.document.get()).flatMap { Job.salvaged(from: $0, limits: limits) }
    let assets = job?.inputPaths(in: item.base) ?? []
    return (item.inputs + assets, outputs(of: item))
  }

  package func outputs(at index: Int) -> [PathPattern] { outputs(of: item(at: index)) }

  private func outputs(of item: BatchItem) -> [PathPattern] {
    outputPaths(of: item).compactMap { try? PathPattern($0).anchored(in: item.base) }
  }

  private func outputPaths(of item: BatchItem) -> [String] {
    (try? item.document.get())?.outputEntries.compactMap(\.json.outputPath) ?? []
  }

  package func explain(_ fault: BatchFault, at index: Int) -> BatchFault {
    let (file, line, written) = jobAsWritten(at: index)
    guard let original = try? written.get(), let filled = try? flags.fill(original) else { return fault }
    let survey = Survey(filled.document, base: file.base, limits: limits)
    let problem = Problem(fault.code, entries: survey.completing(fault.problem.withoutLines.entries))
      .withoutRepeats(in: filled)
    let culprits = flags.culprits(of: problem, in: original, limits: limits)
    let explained = problem.explained(by: filled)
    let entries = (line == nil ? explained : explained.withoutLines).entries
    let reasons = zip(entries, culprits).map { BatchFault.Reason(entry: $0, flags: $1) }
    return BatchFault(fault.code, reasons: reasons.sorted { $0.entry.line ?? 0 < $1.entry.line ?? 0 })
  }

  package func columns(at pointer: String) -> [String] { [] }
}
