import FlipEngine
import FlipScene
import Testing

extension JobRequest {
  /// A job of 20×20 points and ten frames, all on line 1 up to its other `keys`.
  init(keys: String, base: String = "/jobs") {
    self.init(.text(Array(#"{"size": [20, 20], "fps": 10, "duration": 1, \#(keys)}"#.utf8)), base: base)
  }

  func read() throws(Problem) -> ReadJob { try read(limits: Limits()) }

  /// Takes the flags by the keys that they set, each with its value as JSON. A flag is spelled `--key`.
  func overriding(_ values: [Overrides.Key: String]) throws -> JobRequest {
    var request = self
    for (key, text) in values {
      request.overrides.set(key, to: try Job.document(Array(text.utf8), limits: Limits()), by: "--\(key)")
    }
    return request
  }
}

/// What `body` is refused with. The test ends if it is not.
func refusal(at location: SourceLocation = #_sourceLocation, _ body: () throws -> Any?) throws -> Problem {
  try #require(throws: Problem.self, sourceLocation: location) { _ = try body() }
}
