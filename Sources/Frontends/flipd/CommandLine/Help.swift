import FlipProtocol

/// `--help` and the manual page.
enum Help {
  private static let statuses = "Exit status: 0 done, 1 the work failed, 2 bad usage or an invalid job, 3 no daemon."
  private static let environment = [
    ("FLIPD_SOCKET", "The daemon's socket."),
    ("FLIPD_GL", "osmesa or egl. Default: OSMesa, or EGL where that is missing."),
    ("STATE_DIRECTORY, XDG_STATE_HOME", "Where the daemon keeps its journal and spool."),
  ]

  static var overview: String {
    """
    flipd \(Flipd.summary).

    Usage: flipd COMMAND [OPTION]…

    \(Terminal.table(Flipd.commands.map { [$0.name, $0.summary] }, indent: "  "))

    Example:
      \(Command.flip.example)

    flipd COMMAND --help shows a command's options, and flipd --version the version.
    \(statuses)
    """
  }

  static func page(of command: Command) -> String {
    let rows = command.options.map { [$0.label, $0.help] }
    let options = rows.isEmpty ? "" : Terminal.table(rows, indent: "  ") + "\n\n"
    return "\(command.summary)\n\nUsage: \(command.usage)\n\n\(options)Example:\n  \(command.example)"
  }

  static var manual: String {
    let escapes: [Character: String] = ["-": "\\-", "\\": "\\e", "…": "...", "'": "\\(aq", "×": "x"]
    // The empty \& keeps a line that starts with a dot from being read as a request.
    func roff(_ text: String) -> String { "\\&" + text.map { escapes[$0] ?? String($0) }.joined() }
    func item(_ label: String, _ text: String) -> [String] { [".TP", "\\fB\(roff(label))\\fR", roff(text)] }
    var lines = [
      ".TH FLIPD 1 \"\" \"flipd \(flipdVersion)\"", ".SH NAME", "flipd \\- \(Flipd.summary)", ".SH SYNOPSIS",
    ]
    lines += ["\\fBflipd\\fR COMMAND [OPTION]...", ".SH COMMANDS"]
    for command in Flipd.commands {
      lines += [".SS \"\(roff(command.usage))\"", roff(command.summary)]
      lines += command.options.flatMap { item($0.label, $0.help) }
      lines += [".PP", "Example:", ".EX", roff(command.example), ".EE"]
    }
    lines += [".SH ENVIRONMENT"] + environment.flatMap(item)
    lines += [".SH EXIT STATUS", statuses]
    lines += [".SH SEE ALSO", "The manual in share/doc/flipd, which has the job format and the socket API."]
    return lines.joined(separator: "\n")
  }
}
