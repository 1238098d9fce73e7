import FlipClient
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import FoundationEssentials
import Posix

/// Gets a job done by any daemon. When the daemon may not use the job's paths, the files are sent along, and the frames
/// are spooled and fetched.
package struct JobCourier: Sendable {
  /// A job that the daemon has accepted.
  package struct Receipt: Sendable {
    package var status: JobStatus
    /// Whether the frames are still to be fetched from the spool.
    package var isSpooled = false
  }

  package let client: Client
  /// Whether to wait for room when the queue is full.
  private let waitsForQueueRoom: Bool

  /// How long a daemon that has gone is given to come back.
  private static let restartSeconds = 10.0
  private static let secondsBetweenTries = 0.1
  /// An attempt that lasts longer than this has had a daemon to talk to, so the next loss is a new one.
  private static let longestFailedTry = 0.5
  /// The pause before a full queue is tried again. It varies, so that a batch's threads do not all come at once.
  private static let secondsForRoom = 0.02...0.2

  package init(_ client: Client, waitsForQueueRoom: Bool = false) {
    self.client = client
    self.waitsForQueueRoom = waitsForQueueRoom
  }

  /// Submits a job in whichever form the daemon accepts. `spooling` has the frames spooled whatever the daemon may do.
  package func send(_ original: Job, plans: [RenderPlan], base: String, spooling: Bool = false) throws -> Receipt {
    var job = original
    var isSpooled = false
    var carried = Set<Asset.Kind>()
    func spool() {
      job = job.withoutOutputPaths(plans)
      isSpooled = true
    }
    if spooling { spool() }
    let key = Host.randomID() + Host.randomID()
    while true {
      do {
        let text = job.fileJSON.bytes
        let layouts = isSpooled ? plans.map(\.fileLayout) : []
        let status = try retrying(hasReached: false) {
          try client.submit(text: text, base: base, layouts: layouts, key: key)
        }
        return Receipt(status: status, isSpooled: isSpooled)
      } catch let problem as Problem where problem.code == .forbiddenPath {
        if plans.contains(where: { $0.pointer == problem.pointer }), !isSpooled {
          spool()
          continue
        }
        // A shared daemon refuses a carried shader, but may have one of that name.
        let kinds: Set<Asset.Kind> =
          problem.pointer?.hasSuffix("/shader") == true ? [.shader] : [.image, .font, .video, .audio]
        guard carried.isDisjoint(with: kinds) else { throw problem }
        carried.formUnion(kinds)
        try Self.carry(kinds, in: &job, base: base)
      } catch let problem as Problem where problem.code == .tooLarge && !carried.isEmpty {
        throw Self.tooLarge(problem.detail)
      } catch let problem as Problem where problem.code == .queueFull && waitsForQueueRoom {
        Host.sleep(seconds: Double.random(in: Self.secondsForRoom))
      }
    }
  }

  private static func tooLarge(_ cause: String) -> Problem {
    Problem(
      .tooLarge,
      "this daemon may not read the job's files, and they are too large to send (\(cause)). Use flipd render, or put them under a --root of the daemon"
    )
  }

  /// Puts the job's files of these kinds into its `files`, as `data:` URIs.
  private static func carry(_ kinds: Set<Asset.Kind>, in job: inout Job, base: String) throws {
    // Base64 takes four bytes for every three.
    var room = Limits.widest.count(.jobBytes) / 4 * 3
    for (asset, pointer) in job.assets where kinds.contains(asset.kind) && job.dataURI(of: asset) == nil {
      let path = PathRules.anywhere.path(of: asset.name, in: base)
      do {
        let file = try PathRules.anywhere.openFile(path)
        room -= try file.status().size
        if room > 0 { job.files[asset.name] = "data:;base64," + Data(try file.readAll()).base64EncodedString() }
      } catch {
        throw Problem(error, reading: asset, at: .file(path, .anywhere), pointer: pointer)
      }
      guard room > 0 else { throw tooLarge("they pass any daemon's limit jobBytes") }
    }
  }

  /// Waits for the job's end, through a restart of the daemon too. Unless the job `isKnown` to have been accepted, a
  /// daemon that is missing from the start is not waited for.
  package func wait(for id: String, isKnown: Bool = true, onChange: (JobStatus) -> Void = { _ in }) throws -> JobStatus
  {
    try retrying(hasReached: isKnown) { try client.wait(for: id, onChange: onChange) }
  }

  /// Copies the files of a finished job's outputs to their paths. An output with none is left.
  package func fetch(_ status: JobStatus, to patterns: [PathPattern?]) throws {
    for case (let output, let pattern?) in zip(status.outputs.indices, patterns) {
      try fetch(output: output, of: status, to: pattern)
    }
  }

  /// Copies one output's files to `pattern`, or to standard output when that is nil.
  package func fetch(output: Int, of status: JobStatus, to pattern: PathPattern?) throws {
    let firstFile = status.outputs.prefix(output).reduce(0) { $0 + $1.fileCount }
    var name = pattern?.path(number: 0) ?? "standard output"
    do {
      // A path with no number takes all of the files, one after another.
      let whole = try pattern.flatMap { $0.isNumbered ? nil : try AtomicFile(path: name) }
      for index in 0..<status.outputs[output].fileCount {
        let answer = try retrying(hasReached: true) { try client.openFile(firstFile + index, of: status.id) }
        var own: AtomicFile?
        if let pattern, pattern.isNumbered {
          name = pattern.path(number: answer.number(in: "flipd-number") ?? index)
          own = try AtomicFile(path: name)
        }
        let sink = (own ?? whole)?.descriptor ?? .standardOutput
        try answer.readBody { try $0.withUnsafeBytes { try sink.write($0) } }
        try own?.publish()
      }
      try whole?.publish()
    } catch let error as SystemError {
      throw Problem(
        .writeFailed,
        "cannot write \(Suggestion.quote(name)): \(error); the frames are kept for flipd wait \(status.id) -o PATH")
    }
  }

  /// Tries again while a daemon that was there is away.
  private func retrying<Result>(hasReached: Bool, _ attempt: () throws -> Result) throws -> Result {
    var hasReached = hasReached
    var deadline = Double.infinity
    while true {
      let began = Host.now
      do {
        return try attempt()
      } catch {
        let isStopping = (error as? Problem)?.code == .unavailable
        guard isStopping || error is ConnectionError else { throw error }
        hasReached = hasReached || isStopping || (error as? ConnectionError)?.wasConnected == true
        if deadline == .infinity || Host.now - began > Self.longestFailedTry {
          deadline = Host.now + Self.restartSeconds
        }
        guard hasReached, Host.now < deadline else { throw error }
        Host.sleep(seconds: Self.secondsBetweenTries)
      }
    }
  }
}
