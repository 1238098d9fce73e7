import FlipClient
import FlipJSON
import FlipProtocol
import FlipService
import Posix

extension Option {
  fileprivate static let state = Option(
    "state", "DIR", help: "The journal and the spool. Default: $STATE_DIRECTORY, or $XDG_STATE_HOME/flipd.")
  fileprivate static let root = Option(
    "root", "DIR", help: "Lets jobs read and write only below this folder. May be repeated.")
  fileprivate static let shared = Option(
    "shared", help: "Serves everyone who can open the socket, each with jobs of their own.")
  fileprivate static let shaders = Option(
    "shaders", "DIR", help: "A folder of shader transitions. With --shared, no others run.")
  fileprivate static let templates = Option(
    "templates", "DIR", help: "Offers each NAME.json in this folder under /v1/templates.")
  fileprivate static let keep = Option(
    "keep", "TIME", help: "How long an ended job and its spooled files stay. Default: 24h.")
}

extension Command {
  static let serve = Command(
    name: "serve", summary: "Runs the daemon in the foreground, on systemd's socket when it is handed one.",
    options: [.socket, .state, .root, .shared, .shaders, .templates, .keep] + Option.engine,
    example: "flipd serve --socket /tmp/flipd.sock --root ~/cards"
  ) { arguments in
    for option in [Option.root, .shaders, .templates] {
      for path in arguments.all(option) where (try? Folder(path: path)) == nil {
        throw Problem(.badUsage, "--\(option.name) \(Suggestion.quote(path)) is not a folder that flipd can open")
      }
    }
    let stateHome = Host.environment("XDG_STATE_HOME") ?? Host.environment("HOME").map { $0 + "/.local/state" }
    let granted = Host.environment("STATE_DIRECTORY")?.split(separator: ":").first.map(String.init)
    guard let state = arguments[.state] ?? granted ?? stateHome.map({ $0 + "/flipd" }) else {
      throw Problem(.badUsage, "there is no home folder for the daemon's state", remedy: "give --state DIR")
    }
    var daemon = Daemon(
      socket: arguments[.socket] ?? Client.ownSocket, state: state, workers: try arguments.workerCount(),
      limits: try arguments.limits())
    daemon.roots = arguments.all(.root)
    daemon.isShared = arguments.has(.shared)
    daemon.shaders = arguments[.shaders]
    daemon.templates = arguments[.templates]
    daemon.keepSeconds = try arguments.seconds(.keep) ?? daemon.keepSeconds
    return daemon.run() ? .done : .failed
  }
}
