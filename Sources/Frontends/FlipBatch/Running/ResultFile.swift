import FlipJSON
import FlipProtocol
import Posix

/// A report or a gallery. It is opened before the work, so that a bad path fails at once, and appears when it is whole.
package struct ResultFile: Sendable {
  private let path: String
  /// Nil for a pipe or a device, which is written as the batch goes.
  private let file: AtomicFile?
  private let descriptor: Descriptor

  /// `-` is standard output.
  package init(_ path: String) throws(Problem) {
    self.path = path
    do {
      if Path.isStandardOutput(path) {
        file = nil
        descriptor = .standardOutput
      } else if let kind = try? FileStatus(path: path).kind, kind != .file || path.hasPrefix("/dev/std") {
        file = nil
        descriptor = try .appending(to: path)
      } else {
        let whole = try AtomicFile(path: path)
        file = whole
        descriptor = whole.descriptor
      }
    } catch {
      throw Self.problem(error, path)
    }
  }

  package func write(_ bytes: [UInt8]) throws(Problem) {
    do { try descriptor.write(bytes) } catch { throw Self.problem(error, path) }
  }

  /// Gives a file its name. Until then, an older file at the path stays as it is.
  package func finish() throws(Problem) {
    do {
      if let file { try file.publish() } else { try descriptor.flush() }
    } catch {
      throw Self.problem(error, path)
    }
  }

  private static func problem(_ error: any Error, _ path: String) -> Problem {
    Problem(.writeFailed, "cannot write \(Suggestion.quote(path)): \(error)")
  }
}
