import FlipBatch
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire

/// Flags are put into the job before it is checked, so their mistakes come back as the job's. This tells them apart.
extension Overrides: JobFlags {
  /// Each flag that goes into a job, by the key that it sets.
  private static let keys: [(key: String, option: Option)] = [
    ("path", .output), ("format", .format), ("frames", .frames), ("times", .times), ("count", .count),
    ("pixelRatio", .pixelRatio), ("fps", .fps), ("columns", .columns), ("quality", .quality), ("effort", .effort),
    ("maxBytes", .maxBytes), ("size", .size),
  ]

  func culprits(of problem: Problem, in original: JSON, limits: Limits, fill: (JSON) -> JSON?) -> [String?] {
    let given = Self.keys.filter { arguments.has($0.option) }
    let isInReach = problem.entries.contains { $0.pointer.map(Place.init)?.isInReachOfFlags == true }
    guard !given.isEmpty, isInReach else { return problem.entries.map { _ in nil } }

    /// What planning the job's outputs finds wrong when some flags are left out.
    func planMistakes(without options: [Option]) -> [Problem.Entry] {
      guard let rest = try? Overrides(arguments.removing(options), hasRows: hasRows),
        let document = fill(rest.apply(to: original)), let job = try? Job(document, limits: limits)
      else { return [] }
      do {
        _ = try job.plans(limits: limits, numbered: rest.writesToStandardOutput ? [false] : [])
        return []
      } catch {
        return Problem(error).entries
      }
    }
    let planned = planMistakes(without: [])

    func culprits(of entry: Problem.Entry) -> [Option] {
      guard let place = entry.pointer.map(Place.init) else { return [] }
      if let setter = given.first(where: { $0.key == place.key }) { return [setter.option] }
      let options = given.map(\.option)
      let ofOutput = place.isWholeOutput ? [Option.output, .format].filter(arguments.has) : []
      guard planned.contains(where: { $0.detail == entry.detail }) else { return ofOutput }
      // The key is the job's own, but a flag may be what makes it wrong. Then the job is right without that flag.
      func isMended(without options: [Option]) -> Bool {
        !planMistakes(without: options).contains { $0.pointer.map(Place.init) == place }
      }
      let needed = options.filter { isMended(without: [$0]) }
      if !needed.isEmpty { return needed }
      if !ofOutput.isEmpty { return ofOutput }
      return isMended(without: options) ? options : []
    }
    return problem.entries.map { entry in
      let typed = culprits(of: entry).map(asTyped)
      return typed.isEmpty ? nil : typed.joined(separator: " ")
    }
  }

  private func asTyped(_ option: Option) -> String {
    let name = option.name == Option.output.name ? "-o" : "--" + option.name
    let value = arguments[option] ?? ""
    let quoted = Suggestion.quote(value)
    let isPlain = quoted == "\"\(value)\"" && !value.contains(" ")
    return "\(name) \(isPlain ? value : quoted)"
  }
}

/// Where a pointer leads. It is the same for `/output` and `/outputs/0`, since `-o` turns one into the other.
private struct Place: Equatable {
  private let isInOutput: Bool
  /// The key of the output, or else of the job.
  let key: String?
  /// Flags affect only the outputs and the keys at the top of a job.
  let isInReachOfFlags: Bool

  init(_ pointer: String) {
    let steps = pointer.split(separator: "/").map(String.init)
    // How many steps lead to the output itself.
    let outputSteps =
      switch steps.first {
      case "output": 1
      case "outputs": 2
      default: 0
      }
    isInOutput = outputSteps > 0
    isInReachOfFlags = isInOutput || steps.count == 1
    let key = steps.dropFirst(outputSteps).first
    // At the top of a job, any other key that a flag sets is a misplaced one of the user's.
    self.key = isInOutput || ["fps", "pixelRatio", "size"].contains(key) ? key : pointer
  }

  var isWholeOutput: Bool { isInOutput && key == nil }
}
