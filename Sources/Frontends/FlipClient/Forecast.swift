import FlipProtocol

/// What a valid job would write: the keys of its status that are known before it runs.
public struct Forecast: Decodable, Hashable, Sendable {
  /// The width in pixels of the first output's picture: a frame, or a whole sheet.
  public let width: Int
  /// The height of that picture.
  public let height: Int
  /// The first output's frames a second.
  public let fps: Double
  /// The first output's format.
  public let format: String
  /// How many frames all outputs have together.
  public let frameCount: Int
  /// How many files all outputs have together.
  public let fileCount: Int
  /// The size of all files together. Nil unless every output is in a raw format.
  public let bytes: Int?
  /// The first output's absolute path, with `%d` for a frame's number. Nil when its files would go to the spool.
  public let output: String?
  /// Each of the job's outputs, in its order.
  public let outputs: [OutputStatus]
  /// What would not be drawn or written as the job asks.
  public let warnings: [String]
}
