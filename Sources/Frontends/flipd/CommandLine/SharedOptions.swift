import FlipClient
import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import Posix

extension Option {
  static let output = Option(
    "output", short: "o", "PATH", help: "Where the frames go, in place of the job's first path. - is standard output.")
  static let format = Option(
    "format", "F", choices: FileFormat.all.map(\.name), help: FileFormat.list() + ".")
  static let frames = Option("frames", "A-B", help: "Only these frames, counted from 0, both included.")
  static let times = Option("times", "T,T,…", help: "Only these times, in seconds.")
  static let count = Option("count", "N", help: "This many frames, evenly spaced.")
  static let pixelRatio = Option("pixel-ratio", "R", help: "Pixels per point.")
  static let fps = Option("fps", "N", help: "Frames a second.")
  static let columns = Option("columns", "N", help: "Lays the frames out as one sheet, with this many in a row.")
  static let quality = Option("quality", "Q", help: "From 1 to 100.")
  static let effort = Option(
    "effort", "E", choices: Output.Effort.allCases.map(\.rawValue), help: "fast, balanced or small: time against bytes."
  )
  static let maxBytes = Option(
    "max-bytes", "SIZE", help: "Such as 500kB or 8MB. Quality, frame rate and size are lowered until the file fits.")
  static let size = Option("size", "WxH", help: "The canvas's size, in points.")
  static let set = Option("set", "NAME=VALUE", help: "Gives a template's {{NAME}} a value. May be repeated.")
  static let json = Option("json", help: "Prints the final status as JSON.")
  static let socket = Option(
    "socket", "PATH",
    help: "The daemon's socket. Default: $FLIPD_SOCKET, $XDG_RUNTIME_DIR/flipd.sock or /run/flipd.sock.")
  static let workers = Option("workers", "N", help: "Worker processes. Default: one for each core that flipd may use.")
  static let limit = Option(
    "limit", "NAME=VALUE", choices: Limits.Name.allCases.map { "\($0)=" },
    help: "Changes a limit, such as frames=100 or workerMemory=4GiB. May be repeated.")

  static let overrides: [Option] = [
    .output, .format, .frames, .times, .count, .pixelRatio, .fps, .columns, .quality, .effort, .maxBytes, .json,
  ]
  /// For the commands that read a job file.
  static let filling: [Option] = [.set, .size]
  static let engine: [Option] = [.workers, .limit]
}

extension Limits.Name {
  /// The units that may follow the limit's value.
  fileprivate var units: [String: Double] {
    switch self {
    case .frameSeconds: Quantity.time
    case .jobBytes, .workerMemory, .userSpoolBytes: Quantity.bytes
    default: Quantity.amount
    }
  }
}

extension Arguments {
  private static let workerCounts = 1...1024

  var client: Client { self[.socket].map(Client.init) ?? Client() }

  func workerCount() throws -> Int { try integer(.workers, in: Self.workerCounts) ?? Host.usableCores }

  /// The value of `--size`.
  func canvasSize() throws -> SIMD2<Double>? {
    try value(.size, "a width and a height, such as 640x480") { text in
      let sides = text.lowercased().split(omittingEmptySubsequences: false) { "x×".contains($0) }
      guard sides.count == 2, let width = UInt32(sides[0]), let height = UInt32(sides[1]) else { return nil }
      return width > 0 && height > 0 ? SIMD2(Double(width), Double(height)) : nil
    }
  }

  /// The values of `--set`. Of two with one name, the last counts.
  func templateValues() throws -> [String: Template.Value] {
    var values: [String: Template.Value] = [:]
    for setting in all(.set) {
      let parts = setting.unicodeScalars.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
      let name = String(parts[0]).trimmed
      guard parts.count == 2, !name.isEmpty else {
        throw Problem(.badUsage, "--set takes NAME=VALUE, not \(Suggestion.quote(setting))")
      }
      values[name] = Template.Value(String(parts[1]))
    }
    return values
  }

  func limits() throws -> Limits {
    var limits = Limits()
    for setting in all(.limit) {
      let parts = setting.split(separator: "=", maxSplits: 1).map(String.init)
      guard parts.count == 2 else {
        throw Problem(.badUsage, "--limit takes NAME=VALUE, not \(Suggestion.quote(setting))")
      }
      let spelled = parts[0].lowercased().filter(\.isLetter)
      guard let name = Limits.Name.allCases.first(where: { $0.rawValue.lowercased() == spelled }) else {
        throw Problem(
          .badUsage,
          "unknown limit \(Suggestion.quote(parts[0]))"
            + Suggestion.advice(for: parts[0], among: Limits.Name.allCases.map(\.rawValue)))
      }
      guard let value = Quantity.read(parts[1], units: name.units), value > 0, value <= name.ceiling else {
        throw Problem(
          .badUsage,
          "the limit \(name) should be above 0 and at most \(Int(name.ceiling)), not \(Suggestion.quote(parts[1]))")
      }
      limits[name] = value
    }
    return limits
  }

  /// An engine for this command alone. A signal stops it, so that no temporary file stays behind.
  func startEngine(mostWorkers: Int = .max, startsAtOnce: Bool = true, decodedPictures: Descriptor? = nil) throws
    -> Engine
  {
    var options = Engine.Options(workers: min(try workerCount(), mostWorkers), limits: try limits())
    options.startsAtOnce = startsAtOnce
    options.decodedPictures = decodedPictures
    let started = Monitor<Engine?>(nil)
    StopSignal.handle { _ in started.value?.stop() }
    let engine = try Engine(options)
    started.withLock { $0 = engine }
    return engine
  }
}
