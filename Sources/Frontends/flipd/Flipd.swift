import FlipClient
import FlipJSON
import FlipProtocol
import FlipWire

/// What flipd exits with. Scripts rely on these numbers.
enum ExitStatus: Int32 {
  case done = 0
  case failed = 1
  /// Bad usage, or an invalid job.
  case invalid = 2
  case noDaemon = 3

  /// HTTP's Bad Request, Forbidden, Content Too Large and Unprocessable Content.
  private static let invalidStatuses: Set = [400, 403, 413, 422]

  /// It goes by the HTTP status, since a newer daemon may send a code that is not known here.
  init(for problem: Problem) {
    if problem.code == .forbiddenUser {
      self = .noDaemon
    } else {
      self = Self.invalidStatuses.contains(problem.status) ? .invalid : .failed
    }
  }
}

/// Finds the command, runs it, and turns its errors into messages and an exit status.
enum Flipd {
  static let summary = "draws card flips and pans with real perspective, on the CPU"
  static let commands: [Command] = [
    .flip, .pan, .book, .render, .preview, .check, .inspect, .batch, .serve, .submit, .status, .wait, .cancel, .doctor,
    .completions,
    .manual,
  ]

  static func run(_ words: [String]) -> ExitStatus {
    var name = "flipd"
    do {
      guard let first = words.first else {
        Terminal.say(Help.overview, prefix: "")
        return .invalid
      }
      if first == "--version" || first == "version" { return Terminal.print("flipd \(flipdVersion)") }
      if ["--help", "-h", "help"].contains(first) {
        guard words.count > 1 else { return Terminal.print(Help.overview) }
        return Terminal.print(Help.page(of: try find(words[1])))
      }
      let command = try find(first)
      name += " " + command.name
      let rest = words.dropFirst()
      if rest.prefix(while: { $0 != "--" }).contains(where: { $0 == "--help" || $0 == "-h" }) {
        return Terminal.print(Help.page(of: command))
      }
      return try command.run(Arguments(rest, for: command))
    } catch let error as ConnectionError {
      Terminal.say(error.description)
      return .noDaemon
    } catch {
      // A stop fails whatever was being checked, and that is no fault to report.
      StopSignal.blockIfHandling()
      let problem = Problem(error)
      Terminal.report(problem)
      if problem.first.code == .badUsage { Terminal.say("See \(name) --help.", prefix: "") }
      return ExitStatus(for: problem)
    }
  }

  private static func find(_ name: String) throws -> Command {
    if let command = commands.first(where: { $0.name == name }) { return command }
    let advice =
      name.hasSuffix(".json")
      ? "; to draw a job, use flipd render JOB" : Suggestion.advice(for: name, among: commands.map(\.name))
    throw Problem(.badUsage, "unknown command \(Suggestion.quote(name))\(advice)")
  }
}
