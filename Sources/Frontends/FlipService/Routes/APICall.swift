import FlipHTTP
import FlipJSON
import FlipProtocol
import FlipScene

/// A request that has found its route.
struct APICall {
  static let times = 0...1e9

  let request: HTTPRequest
  /// The parts of the path that vary.
  let names: [String]
  let owner: UInt32

  /// With nil for `parameters`, the route itself judges their names.
  init(_ request: HTTPRequest, names: [String], owner: UInt32, taking parameters: [String]?) throws(Problem) {
    self.request = request
    self.names = names
    self.owner = owner
    guard let parameters else { return }
    guard let unknown = request.query.first(where: { !$0.name.isEmpty && !parameters.contains($0.name) })?.name else {
      return
    }
    let advice = parameters.isEmpty ? "; this route takes none" : Suggestion.advice(for: unknown, among: parameters)
    throw Problem(.badRequest, "unknown parameter \(Suggestion.quote(unknown))\(advice)")
  }

  subscript(name: String) -> String? { request.query.last { $0.name == name }?.value }

  /// Nil when the parameter is not given. `wanted` says what `read` accepts.
  func value<Value>(_ name: String, _ wanted: String, read: (String) -> Value?) throws(Problem) -> Value? {
    guard let text = self[name] else { return nil }
    guard let value = read(text) else {
      throw Problem(.badRequest, "\(name) should be \(wanted), not \(Suggestion.quote(text))")
    }
    return value
  }

  func integer(_ name: String, in range: ClosedRange<Int>) throws(Problem) -> Int? {
    try value(name, "a whole number from \(range.lowerBound) to \(range.upperBound)") {
      Int($0).flatMap { range.contains($0) ? $0 : nil }
    }
  }

  func number(_ name: String, in range: ClosedRange<Double>) throws(Problem) -> Double? {
    try value(name, "a number from \(JSON.format(range.lowerBound)) to \(JSON.format(range.upperBound))") {
      Double($0).flatMap { range.contains($0) ? $0 : nil }
    }
  }

  /// A time in an animation.
  func seconds(_ name: String) throws(Problem) -> Double? {
    try value(name, "seconds, from 0") { Double($0).flatMap { Self.times.contains($0) ? $0 : nil } }
  }

  /// False when the parameter is not given.
  func flag(_ name: String) throws(Problem) -> Bool { try value(name, "true or false", read: Self.truth) ?? false }

  /// What `numbered` says: one flag, or several with commas between them. None when the parameter is not given.
  func layouts() throws(Problem) -> [FileLayout] {
    try value("numbered", "true or false, or a list of those with commas") { text in
      let flags = text.split(separator: ",", omittingEmptySubsequences: false).map { Self.truth(String($0)) }
      return flags.contains(nil) ? nil : flags.map { $0 == true ? .filePerFrame : .oneFile }
    } ?? []
  }

  /// Nil for a text that is no flag. A parameter without a value is true.
  private static func truth(_ text: String) -> Bool? {
    switch text.lowercased() {
    case "true", "1", "": true
    case "false", "0": false
    default: nil
    }
  }
}
