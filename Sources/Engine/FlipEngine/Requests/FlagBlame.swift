import FlipJSON
import FlipProtocol
import FlipScene

/// Flags go into a job before it is checked, so their mistakes come back as the job's. This tells them apart.
extension Overrides {
  /// What a job has for these when it does not say.
  private static let standardNumbers = [Key.fps: Job.defaultFrameRate, .pixelRatio: 1]

  /// The flags that caused a mistake, as they were typed. Nil when none did. `written` is the job without them.
  func flags(behind mistake: Diagnostic, in written: JSON?) -> String? {
    guard !isEmpty, let place = mistake.origin.pointer.map(Place.init) else { return nil }
    if let setter = place.key.flatMap({ entries[$0] }) { return setter.flag }
    // The key is the job's own, but a flag for another key may be what makes it wrong.
    var guilty = mistake.causes.filter { !wasWrongAlready($0, in: written) }.compactMap { Key(rawValue: $0.key) }
    if place.isWholeOutput, !guilty.contains(where: { entries[$0] != nil }) { guilty = [.path, .format] }
    let flags = Key.allCases.filter(guilty.contains).compactMap { entries[$0]?.flag }
    return flags.isEmpty ? nil : flags.joined(separator: " ")
  }

  /// Whether the number that a flag has replaced would have given the mistake too.
  private func wasWrongAlready(_ cause: Diagnostic.Cause, in written: JSON?) -> Bool {
    guard let standard = Key(rawValue: cause.key).flatMap({ Self.standardNumbers[$0] }) else { return false }
    let own = written?.outputEntries.first?.json[cause.key] ?? written?[cause.key]
    let replaced = own?.double ?? standard
    return replaced < cause.least ?? 0 || replaced > cause.most ?? .infinity
  }
}

/// Where a pointer leads. It is the same for `/output` and `/outputs/0`, since `-o` turns one into the other.
private struct Place {
  /// Nil when no flag sets the value there.
  let key: Overrides.Key?
  let isWholeOutput: Bool

  init(_ pointer: String) {
    let steps = pointer.split(separator: "/").map(String.init)
    let stepsToOutput =
      switch steps.first {
      case "output": 1
      case "outputs": 2
      default: 0
      }
    let isInOutput = stepsToOutput > 0
    let name = steps.dropFirst(stepsToOutput).first
    isWholeOutput = isInOutput && name == nil
    // At the top of a job, an output's key is one that the user has misplaced.
    key = name.flatMap(Overrides.Key.init).flatMap { isInOutput || $0.isOfJob ? $0 : nil }
  }
}
