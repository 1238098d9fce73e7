import FlipPixels
import FlipScene

/// Filters an image's rows and deflates them, in bands that stay in the processor's cache.
struct PNGCompressor {
  private static let bandSize = 256 << 10
  /// Neighbouring rows are alike, so this many share the filter that is best for the middle one.
  private static let rowsPerFilterChoice = 16
  /// Of filters that are equally good, the first is taken.
  private static let triedFilters: [PNGFilter] = [.paeth, .average, .up, .sub]
  private static let defaultFilter = PNGFilter.paeth
  /// The rows on which the deflater's settings are tried.
  private static let sampledRows = 8

  let image: Pixels
  /// How many of each pixel's channels are written.
  let channels: Int

  /// Appends the zlib stream of the filtered rows.
  func compress(effort: Output.Effort, to output: inout [UInt8]) throws {
    guard effort == .small else { return try deflate(effort: effort, to: &output) }
    // On a grainy photo the quick way wins. A sample cannot tell that for certain, and trying it costs little.
    var quick: [UInt8] = []
    var thorough: [UInt8] = []
    try deflate(effort: .balanced, to: &quick)
    try deflate(effort: .small, to: &thorough)
    output += quick.count < thorough.count ? quick : thorough
  }

  private func deflate(effort: Output.Effort, to output: inout [UInt8]) throws {
    let band = FilteredRows(of: image, channels: channels, capacity: Self.bandSize)
    let trial = FilteredRows(of: image, channels: channels)
    let deflater = try effort.makeDeflater(sample: sample(into: band))
    band.removeAll()
    var filter = Self.defaultFilter
    for y in 0..<image.height {
      let middleRow = y + Self.rowsPerFilterChoice / 2
      if y.isMultiple(of: Self.rowsPerFilterChoice), middleRow < image.height {
        filter = bestFilter(forRow: middleRow, tryingIn: trial)
      }
      for left in stride(from: 0, to: image.width, by: FilteredRows.longestSpan) {
        if !band.hasRoomForSpan {
          try deflater.deflate(band, isLast: false, to: &output)
          band.removeAll()
        }
        if left == 0 { band.beginRow(with: filter) }
        let right = min(left + FilteredRows.longestSpan, image.width)
        band.append(left..<right, ofRow: y, by: filter)
      }
    }
    try deflater.deflate(band, isLast: true, to: &output)
  }

  /// The one span that stands for a whole row in trials.
  private var middleColumns: Range<Int> {
    let count = min(image.width, FilteredRows.longestSpan)
    let left = (image.width - count) / 2
    return left..<left + count
  }

  private func bestFilter(forRow y: Int, tryingIn trial: FilteredRows) -> PNGFilter {
    var best = (filter: Self.defaultFilter, bits: Int.max)
    for filter in Self.triedFilters {
      trial.removeAll()
      trial.append(middleColumns, ofRow: y, by: filter)
      let bits = trial.estimatedBits
      if bits < best.bits { best = (filter, bits) }
    }
    return best.filter
  }

  /// Fills an empty buffer with a few rows from all over the image, and returns it.
  private func sample(into rows: FilteredRows) -> FilteredRows {
    let step = image.height / Self.sampledRows + 1
    for y in stride(from: step / 2, to: image.height, by: step) {
      rows.append(middleColumns, ofRow: y, by: Self.defaultFilter)
    }
    return rows
  }
}
