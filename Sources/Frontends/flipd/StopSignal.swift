import Posix

/// How a command ends on Ctrl-C or another signal to stop.
enum StopSignal {
  private static let isUnderWay = Monitor(false)

  /// On a signal to stop, runs `clearUp` and then dies of that signal.
  static func handle(_ clearUp: @escaping @Sendable (_ signal: Int32) -> Void) {
    Signals.onStop { signal in
      isUnderWay.withLock { $0 = true }
      clearUp(signal)
      Terminal.say("interrupted")
      Signals.die(of: signal)
    }
  }

  /// Returns at once, unless a signal is being handled. Then it never returns, so that the exit status tells of the
  /// signal and not of the work that the signal cut short.
  static func blockIfHandling() { isUnderWay.wait { isUnderWay in isUnderWay ? nil : () } }
}
