import FlipEngine
import FlipHTTP
import FlipProtocol
import FlipScene
import Posix

/// What `flipd serve` runs: the settings of a daemon, and the order in which its parts start and stop.
package struct Daemon {
  /// The path to listen on, unless systemd hands a socket over.
  package var socket: String
  /// The folder of the journal and the spool.
  package var state: String
  package var workers: Int
  package var limits: Limits
  /// The folders that jobs may use. With none, a personal daemon allows all, and a shared one none.
  package var roots: [String] = []
  /// Whether it serves other users, each within the quotas.
  package var isShared = false
  /// The operator's folder of shaders.
  package var shaders: String?
  /// The operator's folder of templates.
  package var templates: String?
  /// How long a job is kept after its end.
  package var keepSeconds = 24.0 * 3600

  /// An engine whose thread has not gone through its loop for this long is stuck.
  private static let longestTurnSeconds = 10.0
  /// The socket is for the daemon's user, and for its group if the daemon is shared.
  private static let personalMode: UInt32 = 0o600
  private static let sharedMode: UInt32 = 0o660

  package init(socket: String, state: String, workers: Int, limits: Limits) {
    self.socket = socket
    self.state = Path.resolve(state)
    self.workers = workers
    self.limits = limits
  }

  /// Serves until it is asked to stop. False when it could not start, which it has logged.
  package func run() -> Bool {
    do {
      try serve()
      return true
    } catch {
      Log.error("\(error)")
      return false
    }
  }

  private func serve() throws {
    let stopRequest = Promise<Void>()
    Signals.onStop { _ in stopRequest.fulfil(()) }
    Host.keepHeapSmall()
    Host.raiseDescriptorLimit()
    let stateFolder = try StateFolder(path: state)
    let activated = Systemd.activatedSocket()
    let listener = try activated ?? listen()
    let socketNode = try? FileStatus(path: socket).node
    // By the end, another daemon may have put its own socket at the path.
    defer { if activated == nil, (try? FileStatus(path: socket).node) == socketNode { removeSocket() } }

    var options = Engine.Options(workers: workers, limits: limits)
    options.isResident = true
    options.log = Log.warning
    let engine = try Engine(options)
    let preparer = Preparer(engine: engine, access: try access())
    let journal = try stateFolder.openJournal()
    stateFolder.keepReserve()
    do { try stateFolder.checkRoom() } catch { Log.error(error.detail) }
    let capabilities = try engine.capabilities()
    let queue = try QueueDriver(
      engine: engine, preparer: preparer, journal: journal, stateFolder: stateFolder, isShared: isShared)
    let housekeeper = Housekeeper(queue: queue, keepSeconds: keepSeconds)
    housekeeper.start()
    let api = API(
      queue: queue, engine: engine, preparer: preparer, isShared: isShared,
      defaultBase: Path.resolve(roots.first ?? Path.current), templates: templateFolder(beside: preparer.access.files))
    let server = try HTTPServer(socket: listener, handler: api, options: serverOptions(scratch: stateFolder.folder))

    Systemd.watch {
      // This would never return if the queue's lock were stuck.
      queue.inspect { _ in }
      return Host.now - engine.lastTurn < Self.longestTurnSeconds
    }
    Systemd.notify("READY=1")
    let place = activated == nil ? socket : "systemd's socket"
    let openGL = "\(capabilities.backend): \(capabilities.renderer)"
    Log.notice("\(flipdVersion) listening on \(place), with \(workers) workers on \(openGL)")
    stopRequest.wait()

    Systemd.notify("STOPPING=1")
    server.stopListening()
    queue.stop()
    server.waitForAnswers()
    housekeeper.settle()
    stateFolder.close(journal)
    Log.notice("stopped")
  }

  private func serverOptions(scratch: Folder) -> HTTPServer.Options {
    let tooLarge = Problem(.tooLarge, limits.complaint("the body is too large", past: .jobBytes))
    var options = HTTPServer.Options(mostBodyBytes: limits.count(.jobBytes), tooLarge: tooLarge)
    if isShared { options.userConnections = limits.count(.userConnections) }
    options.scratch = scratch
    return options
  }

  private func access() throws -> Access {
    var access = Access()
    access.files = try PathRules(roots: roots.isEmpty && !isShared ? nil : roots, hiding: [state])
    access.shaders = try shaders.map { (Path.resolve($0), try PathRules(roots: [$0], hiding: [state])) }
    access.isShared = isShared
    return access
  }

  private func templateFolder(beside rules: PathRules) -> TemplateFolder? {
    guard let templates else { return nil }
    if isShared, (try? rules.openFolder(templates)) != nil {
      Log.warning(
        "--templates lies under a --root, so any user's job can write a template; give it a folder of its own")
    }
    return TemplateFolder(path: templates, outputBase: roots.first, rules: rules, limits: limits)
  }

  private func listen() throws -> Descriptor {
    do {
      if let existing = try? FileStatus(path: socket) {
        guard existing.kind == .socket else {
          throw Problem(.unavailable, "\(socket) exists and is not a socket", remedy: "give another --socket")
        }
        do {
          _ = try UnixSocket.connect(to: socket)
          throw Problem(
            .unavailable, "another daemon is listening on \(socket)", remedy: "stop it, or give another --socket")
        } catch let error as SystemError where !error.isDenied {
          removeSocket()
        }
      }
      _ = try Folder.make(Path.split(socket).folder)
      return try UnixSocket.listen(at: socket, mode: isShared ? Self.sharedMode : Self.personalMode)
    } catch let error as SystemError {
      let limit = socket.utf8.count > UnixSocket.longestPath ? " of at most \(UnixSocket.longestPath) bytes" : ""
      throw Problem(.unavailable, "cannot listen on \(socket): \(error)", remedy: "give another --socket\(limit)")
    }
  }

  private func removeSocket() {
    let (folder, name) = Path.split(socket)
    try? Folder(path: folder).remove(name)
  }
}
