/// Which of a placement's numbers are percentages of the parent's size, and not points.
///
/// `layer.size = Size(80, 20)` with `layer.percentages = [.width]` is written `"size": ["80%", 20]`.
public struct Percentages: OptionSet, Hashable, Sendable {
  /// A bit for each number.
  public let rawValue: UInt8

  /// The set with these bits.
  public init(rawValue: UInt8) { self.rawValue = rawValue }

  /// The x of `position` or `frame`.
  public static let x = Self(rawValue: 1 << 0)
  /// The y of `position` or `frame`.
  public static let y = Self(rawValue: 1 << 1)
  /// The width of `size` or `frame`.
  public static let width = Self(rawValue: 1 << 2)
  /// The height of `size` or `frame`.
  public static let height = Self(rawValue: 1 << 3)
  /// The x of `translate`.
  public static let translateX = Self(rawValue: 1 << 4)
  /// The y of `translate`.
  public static let translateY = Self(rawValue: 1 << 5)

  /// The keys that take percentages, with the flag of each of their numbers in turn.
  static let byKey: [(key: String, flags: [Percentages])] = [
    ("size", [.width, .height]), ("position", [.x, .y]), ("frame", [.x, .y, .width, .height]),
    ("translate", [.translateX, .translateY]),
  ]
}

/// Equal cells that fill a face row by row. Each gives one sublayer its default `size` and `position`.
public struct Grid: Hashable, Sendable {
  /// As `columns`, it gives one row with a cell for each sublayer. It is written `"all"` in a job file.
  public static let allColumns = Int.max

  /// The cells in a row, from 1. There are as many rows as the sublayers need.
  public var columns: Int
  /// Points between two columns, and between two rows.
  public var gap: SIMD2<Double>
  /// Points that stay free at the left and the right, and at the top and the bottom.
  public var padding: SIMD2<Double>

  /// A grid of so many columns.
  public init(columns: Int, gap: SIMD2<Double> = .zero, padding: SIMD2<Double> = .zero) {
    self.columns = columns
    self.gap = gap
    self.padding = padding
  }
}
