import FlipProtocol
import Posix

/// One line an event, on standard error. Under journald, each starts with its priority.
enum Log {
  private static let isJournal: Bool = {
    guard let node = try? Descriptor.standardError.status().node else { return false }
    return Host.environment("JOURNAL_STREAM") == "\(node.device):\(node.inode)"
  }()

  static func error(_ message: String) { write(message, priority: 3, "error: ") }
  static func warning(_ message: String) { write(message, priority: 4, "warning: ") }
  static func notice(_ message: String) { write(message, priority: 5, "") }

  static func ending(of job: JobStatus) {
    let line = "job \(job.id) \(job.state): \(job.framesDone) of \(job.frameCount) frames in \(job.seconds) s"
    if let error = job.error {
      warning("\(line): \(error.code.rawValue): \(error.detail)")
    } else {
      write(line, priority: 6, "")
    }
  }

  private static func write(_ message: String, priority: Int, _ label: String) {
    // A path in a message must not be able to start a line of its own.
    let line = String(String.UnicodeScalarView(message.unicodeScalars.map { $0.value < 32 ? " " : $0 }))
    try? Descriptor.standardError.write((isJournal ? "<\(priority)>" : "flipd: " + label) + line + "\n")
  }
}
