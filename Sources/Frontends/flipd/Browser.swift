import Posix

/// The user's web browser.
enum Browser {
  /// Starts it in a session of its own, so that it outlives flipd and its terminal.
  private static let detacher = (program: "/usr/bin/setsid", flag: "--fork")

  /// Opens a page with the first command of `$BROWSER` that is installed, or else with xdg-open, and does not wait.
  static func open(_ url: String) {
    let commands = (Host.environment("BROWSER") ?? "").split(separator: ":").map(String.init) + ["xdg-open"]
    guard let words = commands.lazy.compactMap({ words(of: $0, opening: url) }).first else {
      return Terminal.say("found neither $BROWSER nor xdg-open; open the address in a browser yourself")
    }
    do {
      let null = try Descriptor.null()
      try ChildProcess(detacher.program, [detacher.flag] + words, descriptors: [null, null, null]).wait()
    } catch {
      Terminal.say("cannot start a browser: \(error); open the address in one yourself")
    }
  }

  /// The address takes the place of a `%s`, or else comes last. Nil when the program is not installed.
  private static func words(of command: String, opening url: String) -> [String]? {
    if command.contains("/"), Path.isExecutable(command) { return [command, url] }
    let words = command.split(separator: " ").map(String.init)
    guard let name = words.first, let program = name.contains("/") ? name : Path.program(named: name),
      Path.isExecutable(program)
    else { return nil }
    let rest = words.dropFirst()
    return [program] + (rest.contains("%s") ? rest.map { $0 == "%s" ? url : $0 } : rest + [url])
  }
}
