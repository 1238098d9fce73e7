import FlipJSON
import FlipProtocol
import Posix

/// Results go to standard output, and all else to standard error.
enum Terminal {
  /// Writes a line of results. It gives `failed` when that cannot be written.
  @discardableResult
  static func print(_ text: String) -> ExitStatus { write { try $0.write(text + "\n") } }

  /// The same for results that `body` writes to the descriptor that it gets.
  static func write(_ body: (Descriptor) throws -> Void) -> ExitStatus {
    do {
      try body(.standardOutput)
      return .done
    } catch {
      if (error as? SystemError)?.isBrokenPipe != true { say("cannot write to standard output: \(error)") }
      return .failed
    }
  }

  /// Writes a line to standard error, in place of any progress bar.
  static func say(_ message: String, prefix: String = "flipd: ") {
    try? Descriptor.standardError.write(ProgressBar.erase + prefix + message + "\n")
  }

  static func report(_ problem: Problem) {
    for mistake in problem.diagnostics { say(mistake.description) }
  }

  static func warn(_ warnings: [Diagnostic]) {
    for warning in warnings { say("warning: \(warning)") }
  }

  /// Reports a job's end, and gives the exit status for it.
  static func conclude(_ status: JobStatus, asJSON: Bool, isQuiet: Bool = false) -> ExitStatus {
    warn(status.diagnostics)
    if let problem = status.error { report(problem) }
    if status.state == .cancelled { say("the job was cancelled") }
    if asJSON {
      print(status.jsonText())
    } else if status.state == .done, !isQuiet {
      for output in status.outputs {
        let place = output.output ?? "the spool; fetch them with \(fetchCommand(status))"
        let frames = "\(Quantity.spell(output.frameCount, "frame")) of \(output.width)×\(output.height)"
        print("\(frames) in \(fixed(status.seconds, digits: 2)) s: \(place)")
      }
    }
    return status.state == .done ? .done : .failed
  }

  /// The command that copies a job's files out of the spool.
  static func fetchCommand(_ status: JobStatus) -> String {
    let paths = status.outputs.count == 1 ? ["PATH"] : status.outputs.map { "PATH." + $0.format }
    return "flipd wait \(status.id) -o " + paths.joined(separator: " -o ")
  }

  /// A number from 0 up, with so many digits after its point.
  static func fixed(_ value: Double, digits: Int) -> String {
    let largest = 1e12
    let scale = (0..<digits).reduce(1) { product, _ in product * 10 }
    let scaled = Int(min(max(value, 0), largest) * Double(scale) + 0.5)
    guard digits > 0 else { return String(scaled) }
    let fraction = String(scaled % scale)
    return "\(scaled / scale)." + String(repeating: "0", count: digits - fraction.count) + fraction
  }

  /// Rows of cells, in columns two spaces apart.
  static func table(_ rows: [[String]], indent: String = "") -> String {
    let widths = (rows.first ?? []).indices.map { column in rows.map { $0[column].count }.max() ?? 0 }
    let lines = rows.map { row in
      let padded = zip(row.dropLast(), widths).map { cell, width in
        cell + String(repeating: " ", count: width - cell.count) + "  "
      }
      return indent + padded.joined() + (row.last ?? "")
    }
    return lines.joined(separator: "\n")
  }
}
