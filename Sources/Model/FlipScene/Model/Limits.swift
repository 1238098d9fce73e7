/// How much a job may ask for. `--limit NAME=VALUE` changes one.
package struct Limits: Codable, Equatable, Sendable {
  /// A limit, as `--limit` and docs/job-format.md name it.
  package enum Name: String, CaseIterable, Codable, Sendable {
    case jobBytes, jsonDepth, jsonValues, templateValues, layerDepth, layers, animations, keyframes
    case frameSide, framePixels, frames, imagePixels, spaceCuts, effectDepth, paintings, outputs
    case frameSeconds, workerMemory, queuedJobs, userJobs, userSpoolBytes, userConnections

    private static let mebibyte = 1024.0 * 1024
    private static let gibibyte = 1024 * mebibyte

    /// The value with no `--limit`.
    package var standard: Double {
      switch self {
      case .jobBytes: 64 * Self.mebibyte
      case .jsonDepth: 256
      case .jsonValues: 8e6
      case .templateValues: 500_000
      case .layerDepth: 32
      case .layers: 10_000
      case .animations: 100_000
      case .keyframes, .frames: 1e6
      case .frameSide: 16_384
      case .framePixels: 70e6
      case .imagePixels: 270e6
      case .spaceCuts: 3000
      case .effectDepth: 6
      case .paintings: 1024
      case .outputs: 16
      case .frameSeconds: 60
      case .workerMemory: 2 * Self.gibibyte
      case .queuedJobs: 10_000
      case .userJobs: 1000
      case .userSpoolBytes: 16 * Self.gibibyte
      case .userConnections: 512
      }
    }

    /// The highest value that works: past it lie the end of the stack, of a texture or of an SQLite value.
    package var ceiling: Double {
      switch self {
      case .jobBytes: 900 * Self.mebibyte
      case .jsonDepth: 2048
      case .layerDepth, .effectDepth, .outputs: 256
      case .frameSide: 16_384
      case .frames: 1e9
      default: 1e15
      }
    }
  }

  private var changed: [Name: Double] = [:]

  package init() {}

  /// For a client, which leaves it to the daemon to say what is too much.
  package static var widest: Limits {
    var limits = Limits()
    for name in Name.allCases { limits[name] = name.ceiling }
    return limits
  }

  /// A value above the limit's ceiling is lowered to that.
  package subscript(name: Name) -> Double {
    get { changed[name] ?? name.standard }
    set { changed[name] = min(newValue, name.ceiling) }
  }

  /// The limit as a whole number.
  package func count(_ name: Name) -> Int { Int(self[name]) }

  /// Says that `what` is past a limit, with the limit's name and value.
  package func complaint(_ what: String, past name: Name) -> String {
    let value = self[name] == self[name].rounded() ? String(count(name)) : String(self[name])
    let remedy = self[name] < name.ceiling ? "ask for less, or raise it with --limit" : "ask for less"
    return "\(what), which is past the limit \(name)=\(value); \(remedy)"
  }
}
