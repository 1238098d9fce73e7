/// A status's JSON has its outputs, and beside them the keys that sum those up.
extension JobStatus: Codable {
  private enum Key: CodingKey {
    case id, state, fps, framesDone, outputs, duration, createdAt, startedAt, endedAt, seconds, warnings, error
    case width, height, format, frameCount, fileCount, output, bytes
  }

  /// Throws a `DecodingError` if a key is missing or has the wrong type.
  public init(from decoder: any Decoder) throws {
    let values = try decoder.container(keyedBy: Key.self)
    self.init(
      id: try values.decode(String.self, forKey: .id), fps: try values.decode(Double.self, forKey: .fps),
      outputs: try values.decode([OutputStatus].self, forKey: .outputs))
    state = try values.decode(State.self, forKey: .state)
    framesDone = try values.decode(Int.self, forKey: .framesDone)
    duration = try values.decodeIfPresent(Double.self, forKey: .duration)
    createdAt = try values.decodeIfPresent(String.self, forKey: .createdAt)
    startedAt = try values.decodeIfPresent(String.self, forKey: .startedAt)
    endedAt = try values.decodeIfPresent(String.self, forKey: .endedAt)
    seconds = try values.decode(Double.self, forKey: .seconds)
    diagnostics = try values.decode([String].self, forKey: .warnings).map(Diagnostic.init(relayedWarning:))
    error = try values.decodeIfPresent(Problem.self, forKey: .error)
  }

  /// Writes the keys that the API documents.
  public func encode(to encoder: any Encoder) throws {
    var values = encoder.container(keyedBy: Key.self)
    try values.encode(id, forKey: .id)
    try values.encode(state, forKey: .state)
    try values.encode(fps, forKey: .fps)
    try values.encode(framesDone, forKey: .framesDone)
    try values.encode(outputs, forKey: .outputs)
    try values.encodeIfPresent(duration, forKey: .duration)
    try values.encodeIfPresent(createdAt, forKey: .createdAt)
    try values.encodeIfPresent(startedAt, forKey: .startedAt)
    try values.encodeIfPresent(endedAt, forKey: .endedAt)
    try values.encode(seconds, forKey: .seconds)
    try values.encode(warnings, forKey: .warnings)
    try values.encodeIfPresent(error, forKey: .error)
    try values.encode(width, forKey: .width)
    try values.encode(height, forKey: .height)
    try values.encode(format, forKey: .format)
    try values.encode(frameCount, forKey: .frameCount)
    try values.encode(fileCount, forKey: .fileCount)
    try values.encodeIfPresent(output, forKey: .output)
    try values.encodeIfPresent(bytes, forKey: .bytes)
  }
}
