import FoundationEssentials

extension Encodable {
  /// The value as JSON on one line. `keepingDiagnostics` is for a message between flipd and a worker.
  package func jsonBytes(keepingDiagnostics: Bool = false) -> [UInt8] {
    let encoder = JSONEncoder()
    if keepingDiagnostics, let key = Problem.keepsDiagnostics { encoder.userInfo[key] = true }
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    // With this, encoding cannot fail.
    encoder.nonConformingFloatEncodingStrategy = .convertToString(
      positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
    return Array((try? encoder.encode(self)) ?? Data())
  }

  /// The same as a string.
  package func jsonText() -> String { String(decoding: jsonBytes(), as: UTF8.self) }
}

extension Decodable {
  /// Reads what `jsonBytes` wrote. Throws a `DecodingError`.
  package init(json bytes: some Sequence<UInt8>) throws {
    self = try JSONDecoder().decode(Self.self, from: Data(bytes))
  }
}
