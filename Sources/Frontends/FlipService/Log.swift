import FlipProtocol
import Posix

/// One line an event, on standard error. Under journald, each starts with its priority.
enum Log {
  private static let isJournal: Bool = {
    guard let node = try? Descriptor.standardError.status().node else { return false }
    return Host.environment("JOURNAL_STREAM") == "\(node.device):\(node.inode)"
  }()

  /// The raw values are syslog's.
  private enum Priority: Int {
    case error = 3
    case warning, notice, info

    /// What stands before a message outside journald.
    var label: String {
      switch self {
      case .error: "error: "
      case .warning: "warning: "
      case .notice, .info: ""
      }
    }
  }

  static func error(_ message: String) { write(message, as: .error) }
  static func warning(_ message: String) { write(message, as: .warning) }
  static func notice(_ message: String) { write(message, as: .notice) }

  static func refusal(_ problem: Problem) { error("a job was refused: \(problem.detail)") }

  static func resumption(of job: JobStatus) {
    notice("job \(job.id) goes on, with \(job.framesDone) of \(job.frameCount) frames done")
  }

  static func ending(of job: JobStatus) {
    let line = "job \(job.id) \(job.state.rawValue): \(job.framesDone) of \(job.frameCount) frames in \(job.seconds) s"
    if let error = job.error {
      warning("\(line): \(error.code.rawValue): \(error.detail)")
    } else {
      write(line, as: .info)
    }
  }

  private static func write(_ message: String, as priority: Priority) {
    let start = isJournal ? "<\(priority.rawValue)>" : "flipd: " + priority.label
    // Control characters become spaces, so that a path in a message cannot start a line of its own.
    let line = message.utf8.map { max($0, UInt8(ascii: " ")) }
    try? Descriptor.standardError.write(Array(start.utf8) + line + [UInt8(ascii: "\n")])
  }
}
