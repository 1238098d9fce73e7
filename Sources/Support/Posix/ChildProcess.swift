import CPosix
import Glibc
import Synchronization

/// A child that dies with the thread that started it.
package final class ChildProcess: Sendable {
  /// How a process ended.
  package enum Exit: Equatable, Sendable, CustomStringConvertible {
    case status(Int32)
    case signal(Int32)

    /// Swift cannot import `WIFEXITED` and the other macros that read the status from `waitpid`.
    fileprivate init(waitStatus: Int32) {
      let signalBits: Int32 = 0x7f
      let signal = waitStatus & signalBits
      let status = UInt8(truncatingIfNeeded: waitStatus >> 8)
      self = signal == 0 ? .status(Int32(status)) : .signal(signal)
    }

    package var description: String {
      switch self {
      case .status(let status): "exit status \(status)"
      case .signal(let signal): "signal \(signal), \(String(cString: strsignal(signal)).lowercased())"
      }
    }
  }

  /// The length of one of the ticks that `usage` counts.
  package static let secondsPerTick = 1 / Double(sysconf(Int32(_SC_CLK_TCK)))

  /// Places in /proc/PID/stat, counted from the field after the program's name.
  private enum StatField {
    /// In user and in system mode, of the process and then of its children that have ended.
    static let ticks = 11...14
    static let residentPages = 21
  }

  private static let longestOutput = 1 << 20

  package let id: Int32
  private let exit = Mutex<Exit?>(nil)

  /// Starts a program, or throws a `SystemError`. `descriptors[i]` becomes the child's descriptor `i`.
  package init(_ program: String, _ arguments: [String], descriptors: [Descriptor]) throws {
    let vector = ([program] + arguments).map { strdup(FileName.cString($0)) } + [nil]
    defer { for argument in vector { free(argument) } }
    id = try withExtendedLifetime(descriptors) {
      try call {
        flipd_spawn(FileName.cString(program), vector, environ, descriptors.map(\.raw), Int32(descriptors.count))
      }
    }
  }

  /// Lowers its priority, and that of the threads that it starts from now on. Three steps halve its share of the time.
  package func lowerPriority(by steps: Int) {
    let kind = __priority_which_t(PRIO_PROCESS.rawValue)
    setpriority(kind, id_t(id), getpriority(kind, 0) + Int32(clamping: steps))
  }

  package func kill() {
    // Once it is reaped, the id may belong to another process.
    exit.withLock { if $0 == nil { Glibc.kill(id, SIGKILL) } }
  }

  /// Waits for the child to end. Any thread may ask, any number of times.
  @discardableResult
  package func wait() -> Exit {
    if let known = exit.withLock({ $0 }) { return known }
    var info = siginfo_t()
    // This waits without reaping and without the lock, so that `kill` can still act meanwhile.
    _ = try? call { waitid(P_PID, id_t(id), &info, WEXITED | WNOWAIT) }
    return exit.withLock { exit in
      if let exit { return exit }
      var status: Int32 = 0
      _ = try? call { waitpid(id, &status, 0) }
      let result = Exit(waitStatus: status)
      exit = result
      return result
    }
  }

  /// Resident memory in bytes, and the clock ticks that all of its threads, and its children that have ended, have
  /// computed for.
  package func usage() -> (memory: Int, ticks: Int) { Self.usage(of: id) }

  /// The same, with the children that it has running. The libraries that they share do not count.
  package func usageWithChildren() -> (memory: Int, ticks: Int) {
    var total = usage()
    for thread in (try? Folder(path: "/proc/\(id)/task").names()) ?? [] {
      let children = Host.text(of: "/proc/\(id)/task/\(thread)/children") ?? ""
      for child in children.split(separator: " ").compactMap({ Int32($0) }) {
        total.memory += Self.privateMemory(of: child)
        total.ticks += Self.usage(of: child).ticks
      }
    }
    return total
  }

  /// The bytes of resident memory that it shares with no other process.
  package var privateMemory: Int { Self.privateMemory(of: id) }

  private static func usage(of id: Int32) -> (memory: Int, ticks: Int) {
    let line = Host.text(of: "/proc/\(id)/stat") ?? ""
    // The fields follow the program's name, which is in brackets and may hold spaces.
    let fields = line.split(separator: ")").last?.split(separator: " ") ?? []
    guard fields.count > StatField.residentPages else { return (0, 0) }
    func number(at field: Int) -> Int { Int(fields[field]) ?? 0 }
    let memory = number(at: StatField.residentPages) * Int(getpagesize())
    return (memory, StatField.ticks.map(number).reduce(0, +))
  }

  private static func privateMemory(of id: Int32) -> Int {
    // The line starts with the pages that are mapped, resident and shared.
    let pages = (Host.text(of: "/proc/\(id)/statm") ?? "").split(separator: " ").compactMap { Int($0) }
    return pages.count > 2 ? (pages[1] - pages[2]) * Int(getpagesize()) : 0
  }

  /// Runs a program to its end and returns what it printed.
  package static func output(of program: String, _ arguments: [String]) throws -> String {
    let null = try Descriptor.null()
    let output = try Descriptor.memoryFile()
    try ChildProcess(program, arguments, descriptors: [null, output, null]).wait()
    return String(decoding: try output.read(upTo: longestOutput, at: 0), as: UTF8.self)
  }
}
