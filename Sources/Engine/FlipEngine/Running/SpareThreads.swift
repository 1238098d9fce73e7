import Posix

/// Gives each task a thread of its own, and keeps that thread a moment for the next task.
///
/// Making a thread, and touching its new stack, would be a noticeable part of a small job's time.
final class SpareThreads: Sendable {
  typealias Task = @Sendable () -> Void

  /// Where a thread that has nothing to do waits for a task.
  private typealias Mailbox = Monitor<Task?>

  /// A thread that stays idle for this long ends, and so gives back its stack.
  private static let idleSeconds = 1.0

  /// The most recently idle thread is last. It is used first, so that the others can end.
  private let idle = Monitor<[Mailbox]>([])

  /// Starts `task` at once, however many others are running.
  func run(_ task: @escaping Task) {
    if let mailbox = idle.withLock({ $0.popLast() }) {
      mailbox.withLock { $0 = task }
    } else {
      let mailbox = Mailbox(task)
      Thread { [self] in serve(mailbox) }
    }
  }

  private func serve(_ mailbox: Mailbox) {
    while true {
      if runTask(from: mailbox) {
        idle.withLock { $0.append(mailbox) }
      } else if retire(mailbox) {
        return
      }
    }
  }

  /// False when none came in time.
  private func runTask(from mailbox: Mailbox) -> Bool {
    guard let task = mailbox.wait(seconds: Self.idleSeconds, until: { $0.take() }) else { return false }
    task()
    return true
  }

  /// False when `run` has just taken the mailbox, so that a task is on its way.
  private func retire(_ mailbox: Mailbox) -> Bool {
    idle.withLock { idle in
      guard let index = idle.firstIndex(where: { $0 === mailbox }) else { return false }
      idle.remove(at: index)
      return true
    }
  }
}
