import FlipProtocol
import Posix

/// Takes the server's paths out of messages, since a template's files may be open to the public through a proxy.
struct PublicWords {
  /// The templates' folder, from which a path may be shown.
  let folder: String

  /// Messages put every path in quotes. One below the folder is shown from there, and any other by its last name.
  func text(_ message: String) -> String {
    let start = Path.components(folder)
    let pieces = message.utf8.split(separator: UInt8(ascii: "\""), omittingEmptySubsequences: false)
    let shown = pieces.enumerated().map { index, bytes in
      let piece = String(decoding: bytes, as: UTF8.self)
      let steps = Path.components(piece)
      guard index > 0, Path.isAbsolute(piece), let name = steps.last else { return piece }
      guard steps.starts(with: start) else { return "…/" + name }
      return steps == start ? "." : steps.dropFirst(start.count).joined(separator: "/")
    }
    return shown.joined(separator: "\"")
  }

  /// A failure of the daemon's own may quote an encoder or the disk, so its words go only to the log.
  func problem(_ problem: Problem) -> Problem {
    if [.writeFailed, .encoderFailed, .workerCrashed, .internalError].contains(problem.code) {
      Log.error("a template's file was not drawn: \(problem)")
      return Problem(problem.code, "the file could not be drawn; the daemon's log says why")
    }
    if problem.code == .unavailable { return Problem(.unavailable, "the daemon cannot draw now; ask again") }
    let entries = problem.entries.map { entry in
      var shown = entry
      shown.detail = text(entry.detail)
      return shown
    }
    return Problem(problem.code, entries: entries)
  }
}
