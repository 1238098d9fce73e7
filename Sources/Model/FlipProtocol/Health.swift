/// What a running daemon says of itself.
public struct Health: Codable, Hashable, Sendable {
  /// The version of flipd, such as `1.2.0`.
  public let version: String
  /// OpenGL's renderer and version strings.
  public let renderer: String
  /// `osmesa` or `egl`.
  public let backend: String
  /// How many workers draw frames side by side.
  public let workers: Int
  /// Jobs that have not ended.
  public let queueLength: Int

  package init(renderer: String, backend: String, workers: Int, queueLength: Int) {
    version = flipdVersion
    self.renderer = renderer
    self.backend = backend
    self.workers = workers
    self.queueLength = queueLength
  }
}
