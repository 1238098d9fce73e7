import CService
import Posix

/// Socket activation, readiness and the watchdog. Outside systemd, these do nothing.
enum Systemd {
  /// How often the watchdog is fed within the time that systemd allows.
  private static let feedsForEachTimeout = 4.0

  static func activatedSocket() -> Descriptor? { sd_listen_fds(1) > 0 ? Descriptor(owning: SD_LISTEN_FDS_START) : nil }

  static func notify(_ state: String) { sd_notify(0, state) }

  /// Feeds the watchdog for as long as `isAlive` holds.
  static func watch(isAlive: @escaping @Sendable () -> Bool) {
    var microseconds: UInt64 = 0
    guard sd_watchdog_enabled(0, &microseconds) > 0 else { return }
    let timeoutSeconds = Double(microseconds) / 1e6
    Thread {
      while true {
        if isAlive() { notify("WATCHDOG=1") }
        Host.sleep(seconds: timeoutSeconds / feedsForEachTimeout)
      }
    }
  }
}
