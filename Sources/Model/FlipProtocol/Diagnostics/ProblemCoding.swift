import FoundationEssentials

/// A problem's JSON is that of RFC 9457. Between flipd and a worker, it also carries the diagnostics as they are.
extension Problem: Codable {
  /// Set in an encoder whose reader is flipd itself.
  static let keepsDiagnostics = CodingUserInfoKey(rawValue: "keepsDiagnostics")

  private enum Key: CodingKey {
    case type, title, status, code, errors, diagnostics
  }

  /// A mistake as the API has it.
  private struct Entry: Codable {
    let detail: String
    let pointer: String?
    let line: Int?
    let column: Int?

    init(_ diagnostic: Diagnostic) {
      detail = diagnostic.detail
      pointer = diagnostic.origin.pointer
      line = diagnostic.origin.line
      column = diagnostic.origin.column
    }

    func diagnostic(_ code: Code) -> Diagnostic {
      var diagnostic = Diagnostic(code, detail, pointer: pointer)
      diagnostic.origin.line = line
      diagnostic.origin.column = column
      return diagnostic
    }
  }

  /// Throws a `DecodingError` if a key is missing or has the wrong type.
  public init(from decoder: any Decoder) throws {
    let values = try decoder.container(keyedBy: Key.self)
    let code = try values.decode(Code.self, forKey: .code)
    let listed = try values.decodeIfPresent([Entry].self, forKey: .errors) ?? []
    let entries = listed.isEmpty ? [try Entry(from: decoder)] : listed
    let kept = try values.decodeIfPresent([Diagnostic].self, forKey: .diagnostics) ?? []
    self.init(
      kept.isEmpty ? entries.map { $0.diagnostic(code) } : kept, status: try values.decode(Int.self, forKey: .status),
      title: try values.decode(String.self, forKey: .title))
  }

  /// Writes the keys that the API documents.
  public func encode(to encoder: any Encoder) throws {
    try Entry(first).encode(to: encoder)
    var values = encoder.container(keyedBy: Key.self)
    // The code tells the kinds of problem apart, so the type does not.
    try values.encode("about:blank", forKey: .type)
    try values.encode(title, forKey: .title)
    try values.encode(status, forKey: .status)
    try values.encode(code, forKey: .code)
    if diagnostics.count > 1 { try values.encode(diagnostics.map(Entry.init), forKey: .errors) }
    if let key = Self.keepsDiagnostics, encoder.userInfo[key] != nil {
      try values.encode(diagnostics, forKey: .diagnostics)
    }
  }
}
