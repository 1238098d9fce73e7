extension Output {
  /// How an encoder trades time against bytes, at about the same quality.
  public enum Effort: String, CaseIterable, Codable, Sendable {
    /// The least time, for a larger file.
    case fast
    /// The default.
    case balanced
    /// The fewest bytes, in several times as long.
    case small
  }
}
