import FlipJSON

/// What a batch needs to know of a template before it has a row.
extension Template {
  /// An output's path, as the template has it.
  package struct OutputPath: Sendable {
    /// The JSON pointer of the output.
    package let pointer: String
    /// What stands before the first placeholder.
    package let fixedStart: String
    /// Whether a bare `%d` follows a placeholder. Frame 10 of "card" is then frame 0 of "card1".
    package let runsIntoFrameNumber: Bool
    package let isConditional: Bool
  }

  /// One for each output that has a path.
  package var outputPaths: [OutputPath] {
    document.outputEntries.compactMap { pointer, output in
      guard let path = output.outputPath, let string = try? TemplateString(path, part: { _ in .rowNumber }) else {
        return nil
      }
      return OutputPath(
        pointer: pointer, fixedStart: string.fixedStart,
        runsIntoFrameNumber: string.parts.dropFirst().contains { $0.fixedText?.hasPrefix("%d") == true },
        isConditional: Keys.conditions.contains { output[$0] != nil })
    }
  }

  /// The pointer of the output whose path stands at `pointer`. Nil when something else stands there.
  package static func output(withPathAt pointer: String) -> String? {
    var steps = pointer.split(separator: "/")
    if steps.last == "path" { steps.removeLast() }
    let isOutput = steps == ["output"] || (steps.count == 2 && steps[0] == "outputs")
    return isOutput ? "/" + steps.joined(separator: "/") : nil
  }

  /// The inputs that go into a place of the template, in the order of their first use.
  package func inputNames(at pointer: String) -> [String] {
    guard let compiled else { return [] }
    let sources = Set(compiled.slots(at: pointer).flatMap(\.names).map { parameters.source(of: compiled.names[$0]) })
    return inputs.map(\.name).filter(sources.contains)
  }

  /// Whether `{{_row}}` goes into a place of the template.
  package func usesRow(at pointer: String) -> Bool { compiled?.slots(at: pointer).contains(where: \.usesRow) == true }
}
