/// Samples added up, to take their mean.
struct ColorSum {
  private var red: Int32 = 0
  private var green: Int32 = 0
  private var blue: Int32 = 0
  private(set) var samples: Int32 = 0

  mutating func add(_ count: ColorCount) {
    red += Int32(count.color.red) * count.samples
    green += Int32(count.color.green) * count.samples
    blue += Int32(count.color.blue) * count.samples
    samples += count.samples
  }

  /// There must be at least one sample.
  var mean: GIFColor { GIFColor(red: roundedMean(of: red), green: roundedMean(of: green), blue: roundedMean(of: blue)) }

  private func roundedMean(of channel: Int32) -> UInt8 { UInt8((channel + samples / 2) / samples) }
}
