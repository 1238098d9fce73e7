import FlipPreview
import FlipProtocol
import Posix

extension Option {
  fileprivate static let rows = Option(
    "data", "FILE", help: "An .xlsx, CSV, TSV, JSON or JSON Lines table, through whose rows the page steps.")
  fileprivate static let port = Option("port", "N", help: "The port on 127.0.0.1. Default: any free one.")
  fileprivate static let noOpen = Option("no-open", help: "Only prints the page's address, and opens no browser.")
  static let preview = Option("preview", help: "Shows the result in the browser, and follows its files, until Ctrl-C.")

  /// Those that say where the page is.
  static let page: [Option] = [.port, .noOpen]
}

extension Command {
  static let preview = Command(
    name: "preview", operands: "JOB", operandCount: 1...1,
    summary: "Shows a job in the browser while you edit it, until Ctrl-C.",
    options: [.rows] + Option.table + Option.filling + [.pixelRatio, .fps] + Option.page + Option.engine,
    example: "flipd preview cards.json --data cards.csv"
  ) { arguments in
    try arguments.preview {
      try PreviewInputs(
        job: arguments.operands[0], table: arguments[.rows], tableOptions: arguments.tableOptions(for: .rows),
        flags: arguments.jobFlags())
    }
  }
}

extension Arguments {
  /// Serves the page until the process ends.
  func preview(_ readInputs: () throws -> PreviewInputs) throws -> ExitStatus {
    // Every flag is checked before the address is printed.
    _ = try workerCount()
    let socket = try listen()
    let inputs = try readInputs()
    let authorizer = PreviewAuthorizer(port: socket.port)
    guard Terminal.print(authorizer.url) == .done else { return .failed }
    // The engine sets variables for its workers, which the browser is not to inherit. Its requests wait meanwhile.
    if !has(.noOpen) { Browser.open(authorizer.ticketURL) }
    Terminal.say("previewing at that address; Ctrl-C ends it")
    try PreviewServer.serve(inputs, on: socket, authorizer: authorizer, engine: startEngine())
  }

  private func listen() throws -> LoopbackSocket {
    let port = try value(.port, "a whole number from 0 to \(UInt16.max)") { UInt16($0) } ?? 0
    do {
      return try LoopbackSocket(port: port)
    } catch {
      throw Problem(.unavailable, "cannot listen on port \(port): \(error)", remedy: "give another --port, or none")
    }
  }
}
