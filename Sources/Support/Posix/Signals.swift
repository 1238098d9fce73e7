import Glibc

/// How this process answers signals.
package enum Signals {
  /// A shell reports a death by a signal as this plus the signal's number.
  private static let signalStatusBase: Int32 = 128

  /// Makes a closed pipe or an oversized file an error from `write`, and not the end of the process.
  package static func ignoreWriteSignals() {
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
  }

  /// Calls `handler` on a thread of its own for each request to stop. Call this before any other thread starts.
  package static func onStop(_ handler: @escaping @Sendable (Int32) -> Void) {
    var set = sigset_t()
    sigemptyset(&set)
    for number in [SIGINT, SIGTERM] { sigaddset(&set, number) }
    // Under nohup, a hang-up is to be ignored.
    let wasDefault = signal(SIGHUP, SIG_IGN) == nil
    if wasDefault {
      signal(SIGHUP, SIG_DFL)
      sigaddset(&set, SIGHUP)
    }
    pthread_sigmask(SIG_BLOCK, &set, nil)
    Thread { [set] in
      var set = set
      var number = Int32(0)
      while sigwait(&set, &number) == 0 { handler(number) }
    }
  }

  /// Ends the process by a signal that it had caught, so that a shell sees why it ended.
  package static func die(of number: Int32) -> Never {
    var set = sigset_t()
    sigemptyset(&set)
    sigaddset(&set, number)
    signal(number, SIG_DFL)
    pthread_sigmask(SIG_UNBLOCK, &set, nil)
    raise(number)
    Host.exit(signalStatusBase + number)
  }
}
