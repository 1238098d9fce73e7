/// The documented forms in which a diagnostic is shown.
extension Diagnostic: CustomStringConvertible {
  private static let placeEnding = ": "

  /// What is wrong, and what to change.
  public var detail: String {
    let notes = (layer.map { ["in the layer \($0)"] } ?? []) + origin.notes
    let advice = remedy.map { "; " + $0 } ?? ""
    return message + advice + notes.map { " (\($0))" }.joined()
  }

  /// The place and then the detail, as in `job.json: line 3, /size: …` or `--fps 5: …`.
  public var description: String {
    if let flags = origin.flags { return flags + Self.placeEnding + detail }
    // A job's warning has the form `POINTER: TEXT` wherever it is shown.
    let isJobsWarning = severity == .warning && origin.file == nil
    let place = isJobsWarning ? origin.pointer : origin.steps.joined(separator: ", ")
    let places = [origin.file, place].compactMap { $0 }.filter { !$0.isEmpty }
    return (places + [detail]).joined(separator: Self.placeEnding)
  }

  /// Reads a warning as a status has it.
  package init(relayedWarning text: String) {
    guard text.hasPrefix("/"), let ending = text.firstRange(of: Self.placeEnding) else {
      self = .warning(.relayedWarning, text)
      return
    }
    self = .warning(.relayedWarning, String(text[ending.upperBound...]), pointer: String(text[..<ending.lowerBound]))
  }
}

extension Diagnostic.Origin {
  /// The way to it inside its file, as in `line 3` and `/size`.
  package var steps: [String] {
    let steps = [line.map { "line \($0)" }, column.map { "column \($0)" }, pointer]
    return steps.compactMap { $0 }.filter { !$0.isEmpty }
  }
}
