// Chooses a GIF's colours.
//
// A quantizer alone serves photos well, but moves the colour of a background or a logo by a few levels, and dither then
// makes it grainy. So the colours of flat areas are taken exactly, and libimagequant chooses only the rest. Its
// quickest setting is rough, and a few rounds of k-means make up for that.
//
// All of it runs on the caller's thread. The result depends on nothing but the pixels and the settings, so every worker
// chooses the same palette for the same frames.

import FlipProtocol
import FlipScene

struct PaletteChooser {
  private static let fewestColors = 4
  /// A picture with up to this many colours is a drawing, and all of them are exact.
  private static let mostColorsOfDrawing = 64
  /// In any other picture, at most one in this many of the palette's colours is exact.
  private static let colorsPerExactColor = 8
  /// A colour is exact only if its flat areas have at least one in this many of all samples.
  private static let samplesPerFlatSample = 200
  /// A colour of which a smaller share lies in flat areas is part of a photo.
  private static let leastFlatShare = 0.75

  private let updates: [GIFUpdate]
  private let colorLimit: Int
  private let sampleCount: Int
  private let refinementRounds: Int

  init(for updates: [GIFUpdate], settings: CodecSettings) {
    self.updates = updates
    let quality = min(settings.quality ?? FileFormat.gif.defaultQuality, CodecSettings.topOfScale)
    colorLimit = max(quality * ColorTable.capacity / CodecSettings.topOfScale, Self.fewestColors)
    let search: (samples: Int, rounds: Int) =
      switch settings.effort {
      case .fast: (samples: 6000, rounds: 1)
      case .balanced: (samples: 12000, rounds: 3)
      case .small: (samples: 32000, rounds: 8)
      }
    sampleCount = search.samples
    refinementRounds = search.rounds
  }

  private var exactColorLimit: Int { max(colorLimit / Self.colorsPerExactColor, 1) }

  /// Fills an empty table. Returns the mean squared distance from their nearest colours of the samples that have no
  /// exact colour, which is 0 if the table has every colour.
  func fill(_ table: ColorTable) throws -> Int {
    let distinct = DistinctColors(in: updates, limit: colorLimit)
    if distinct.isComplete, distinct.colors.count <= Self.mostColorsOfDrawing {
      for color in distinct.colors { table.insertExact(color) }
      return 0
    }
    var counts = ColorSampler.countColors(in: updates, samples: sampleCount)
    if distinct.isComplete {
      addFlatColors(of: counts, to: table)
      for color in distinct.colors where !table.isExact(color) { table.append(color) }
      return 0
    }
    addBackgroundColors(to: table)
    addFlatColors(of: counts, to: table)
    counts.removeAll { table.isExact($0.color) }
    // If the samples missed all other colours, those that were met first stand for them.
    if counts.isEmpty { counts = distinct.colors.map { ColorCount(color: $0, samples: 1) } }
    return try addQuantizedColors(for: counts, to: table)
  }

  /// A flat top left corner most likely shows the background, where a slightly wrong colour would leave trails.
  private func addBackgroundColors(to table: ColorTable) {
    for update in updates.reversed() where table.count < exactColorLimit {
      let topRow = update.picture.row(0, columns: update.picture.bounds.columns)
      if topRow.startsFlatArea(at: 0), topRow[0] != .clear { table.insertExact(topRow[0]) }
    }
  }

  /// Adds the colours of the largest flat areas.
  private func addFlatColors(of counts: [ColorCount], to table: ColorTable) {
    let totalSamples = counts.totalSamples
    let flatCounts = counts.filter { count in
      let isCommon = Int(count.flatSamples) * Self.samplesPerFlatSample >= totalSamples
      return isCommon && Double(count.flatSamples) >= Double(count.samples) * Self.leastFlatShare
    }
    let largestFirst = flatCounts.sorted { $0.flatSamples > $1.flatSamples }
    for count in largestFirst where table.count < exactColorLimit { table.insertExact(count.color) }
  }

  /// Fills the rest of the table, and returns the error that the last round of refinement found.
  private func addQuantizedColors(for counts: [ColorCount], to table: ColorTable) throws -> Int {
    let clusters = ColorClusters.merge(counts)
    for color in try Quantizer.colors(for: clusters, limit: colorLimit - table.count) { table.append(color) }
    var error = 0
    for _ in 0..<refinementRounds { error = refine(table, for: counts) }
    return error
  }

  /// One round of k-means: moves each inexact colour to the mean of the samples that are nearest to it. Returns the
  /// mean squared distance from before the move.
  private func refine(_ table: ColorTable, for counts: [ColorCount]) -> Int {
    let colors = (0..<table.count).map { table[$0] }
    var sums = [ColorSum](repeating: ColorSum(), count: colors.count)
    var totalError = 0
    for count in counts {
      let index = table.nearestIndex(to: count.color)
      sums[index].add(count)
      totalError += count.color.squaredDistance(to: colors[index]) * Int(count.samples)
    }
    for index in table.exactCount..<table.count where sums[index].samples > 0 { table[index] = sums[index].mean }
    return totalError / counts.totalSamples
  }
}
