// Code that handles one output points into `/output`, as if the job had no other. These give its diagnostics the
// output's real place, and name the other keys that had a say, so that a flag which set one of those can be blamed.

extension Diagnostic {
  private static let loneOutput = "/output"

  /// Whether it points to the only output of a job, or into it.
  package var isInLoneOutput: Bool { pointer.map { ($0 + "/").hasPrefix(Self.loneOutput + "/") } ?? false }

  /// The diagnostic as one of the output at this pointer. One that points elsewhere stays as it is.
  package func ofOutput(at output: String) -> Diagnostic {
    guard isInLoneOutput, output != Self.loneOutput, let pointer else { return self }
    return moved(to: output + pointer.dropFirst(Self.loneOutput.count))
  }
}

extension RenderPlan {
  /// A warning names its output only where there are several.
  package var pointerOfWarnings: String? { pointer == "/output" ? nil : pointer }

  /// The problem as one of this output, wherever that stands in the job.
  package func blame(_ problem: Problem) -> Problem { problem.replacingAll { $0.map { $0.ofOutput(at: pointer) } } }

  /// Runs code that handles this output, and blames the output for its problems.
  package func blaming<Result>(_ body: () throws -> Result) throws -> Result {
    do { return try body() } catch let problem as Problem { throw blame(problem) }
  }
}

extension Problem {
  func caused(by causes: [Diagnostic.Cause]) -> Problem { changingEach { $0.causes = causes } }
}

extension [Diagnostic.Cause] {
  static let ofFormat = ["path", "format"].map { Diagnostic.Cause($0) }
  static let ofFrameCount = ["frames", "times", "count"].map { Diagnostic.Cause($0) }
  static let ofFrameSize = ["size", "pixelRatio"].map { Diagnostic.Cause($0) }
}
