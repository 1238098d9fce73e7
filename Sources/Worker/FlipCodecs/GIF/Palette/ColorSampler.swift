/// How often a colour was sampled.
struct ColorCount {
  let color: GIFColor
  var samples: Int32
  /// Those of the samples that lay in a flat area.
  var flatSamples: Int32 = 0
}

extension [ColorCount] {
  var totalSamples: Int { reduce(0) { $0 + Int($1.samples) } }
}

/// Counts the colours of a sample of the pixels that some frames have to write. The same frames give the same sample.
struct ColorSampler {
  /// The bits of the hash by which the strides between samples vary.
  private static let jitterBits = 16

  private let meanStride: Int
  private var stridesTaken: UInt32 = 0
  private var seen = ColorSet(capacity: ColorSet.largestCapacity)
  /// In the order of `seen`.
  private var counts: [ColorCount] = []

  /// Takes about so many samples, spread evenly. The colours come in the order in which they were met.
  static func countColors(in updates: [GIFUpdate], samples: Int) -> [ColorCount] {
    let area = updates.reduce(0) { $0 + $1.box.width * $1.box.height }
    var sampler = ColorSampler(meanStride: area / samples + 1)
    sampler.counts.reserveCapacity(samples)
    for update in updates { sampler.sample(update) }
    return sampler.counts
  }

  private mutating func sample(_ update: GIFUpdate) {
    let width = update.box.width
    var x = 0
    for y in update.box.rows {
      let row = update.row(y)
      while x < width {
        let end = x + nextStride()
        sample(row, in: x..<min(end, width))
        x = end
      }
      // What is left of the last stride carries over into the next row.
      x -= width
    }
  }

  /// Strides are uneven, so that the samples do not line up in columns.
  private mutating func nextStride() -> Int {
    let jitter = stridesTaken.fibonacciHash(bits: Self.jitterBits) % meanStride
    stridesTaken += 1
    return meanStride / 2 + 1 + jitter
  }

  /// Counts the first changed pixel of one stride.
  private mutating func sample(_ row: GIFUpdate.Row, in columns: Range<Int>) {
    guard let first = columns.first(where: row.isChanged) else { return }
    let color = row.pixels[first]
    let isFlat = row.pixels.startsFlatArea(at: first)
    count(color, isFlat: isFlat)
    guard isFlat else { return }
    // Small things on a flat background would be missed, so the colour that stands out most counts too.
    if let outlier = row.changedColor(farthestFrom: color, in: first..<columns.upperBound) {
      count(outlier, isFlat: false)
    }
  }

  /// A new colour is dropped once the set is full.
  private mutating func count(_ color: GIFColor, isFlat: Bool) {
    guard let index = seen.insert(color) else { return }
    if index == counts.count { counts.append(ColorCount(color: color, samples: 0)) }
    counts[index].samples += 1
    if isFlat { counts[index].flatSamples += 1 }
  }
}

extension GIFUpdate.Row {
  /// The first of the farthest colours. Nil if every changed pixel has this very colour.
  fileprivate func changedColor(farthestFrom color: GIFColor, in columns: Range<Int>) -> GIFColor? {
    var farthest: GIFColor?
    var greatestDistance = 0
    for x in columns where pixels[x] != color && isChanged(at: x) {
      let distance = pixels[x].squaredDistance(to: color)
      guard distance > greatestDistance else { continue }
      farthest = pixels[x]
      greatestDistance = distance
    }
    return farthest
  }
}
