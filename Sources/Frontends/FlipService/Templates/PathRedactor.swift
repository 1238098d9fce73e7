import FlipProtocol
import Posix

/// Takes the server's paths out of messages, since a template's files may be open to the public through a proxy.
struct PathRedactor {
  /// The templates' folder, from which a path may be shown.
  let folder: String

  func diagnostic(_ diagnostic: Diagnostic) -> Diagnostic {
    diagnostic.changing { shown in
      shown.message = text(shown.message)
      shown.remedy = shown.remedy.map(text)
      shown.layer = shown.layer.map(text)
      shown.origin.notes = shown.origin.notes.map(text)
    }
  }

  /// A path below the folder is shown from there, and any other by its last name.
  ///
  /// This goes by the quotes around a path, and not by a list of those that flipd knows to be in a message. A path can
  /// also come from a template's default, a wrong value or a link in an SVG, and none of those may slip through.
  private func text(_ message: String) -> String {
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
    if problem.code == .unavailable { return Problem(.unavailable, "the daemon cannot draw now", remedy: "ask again") }
    return problem.changingEach { $0 = diagnostic($0) }
  }
}
