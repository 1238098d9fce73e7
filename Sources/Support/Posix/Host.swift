import CPosix
import Glibc

/// Facts about this process and its machine.
package enum Host {
  private static let longestSleepSeconds = 3600.0
  private static let longestText = 16 << 10
  private static let mostDescriptors: rlim_t = 1 << 16
  private static let idDigits = 16

  /// Nil for a variable that is unset or empty.
  package static func environment(_ name: String) -> String? {
    guard let value = getenv(name).map({ String(cString: $0) }), !value.isEmpty else { return nil }
    return value
  }

  package static func setEnvironment(_ name: String, to value: String, replacing: Bool = true) {
    setenv(name, value, replacing ? 1 : 0)
  }

  /// The words of the command line after the program's name, with no byte of a file's name lost.
  package static var arguments: [String] {
    (0..<Int(CommandLine.argc)).dropFirst().compactMap { CommandLine.unsafeArgv[$0] }.map { FileName.text($0) }
  }

  package static var userID: UInt32 { geteuid() }
  /// Tells this boot of the machine from all others, and from those of other machines.
  package static let boot = text(of: "/proc/sys/kernel/random/boot_id") ?? randomID()
  /// Read once, since the link is lost when an upgrade replaces the file.
  package static let executable = Path.canonical("/proc/self/exe")

  /// Seconds on a clock that never goes back.
  package static var now: Double { seconds(on: CLOCK_MONOTONIC) }
  /// Seconds since 1970.
  package static var wallTime: Double { seconds(on: CLOCK_REALTIME) }

  private static func seconds(on clock: clockid_t) -> Double {
    var time = timespec()
    clock_gettime(clock, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
  }

  package static func sleep(seconds: Double) { usleep(UInt32(min(max(seconds, 0), longestSleepSeconds) * 1e6)) }

  /// Ends the process at once, with no exit handler run under the feet of other threads.
  package static func exit(_ status: Int32) -> Never { _exit(status) }

  /// Sixteen random hexadecimal digits.
  package static func randomID() -> String {
    let digits = String(UInt64.random(in: 0 ... .max), radix: 16)
    return String(repeating: "0", count: idDigits - digits.count) + digits
  }

  /// The contents of a small file, without its last line break.
  package static func text(of path: String) -> String? {
    guard var bytes = try? Descriptor.reading(path).read(upTo: longestText) else { return nil }
    if bytes.last == UInt8(ascii: "\n") { bytes.removeLast() }
    return String(decoding: bytes, as: UTF8.self)
  }

  /// How many cores this process may keep busy: its affinity, lowered to its cgroup's quota.
  package static var usableCores: Int { max(1, min(Int(flipd_affinity_count()), CPUQuota.cores() ?? .max)) }

  /// Lets the process open as many descriptors as its hard limit allows.
  package static func raiseDescriptorLimit() {
    var limit = rlimit()
    guard getrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit) == 0 else { return }
    limit.rlim_cur = min(limit.rlim_max, mostDescriptors)
    setrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit)
  }

  /// How many descriptors the process may have open.
  package static var descriptorLimit: Int { sysconf(Int32(_SC_OPEN_MAX)) }

  /// Tunes malloc for a process that lives long, and should give memory back.
  package static func keepHeapSmall() { flipd_keep_heap_small() }
  /// Tunes malloc for a process that allocates frames again and again.
  package static func keepHeapWarm() { flipd_keep_heap_warm() }
  /// Gives freed memory back to the system.
  package static func trimHeap() { flipd_trim_heap() }
}
