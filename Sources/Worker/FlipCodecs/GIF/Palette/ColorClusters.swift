/// Merges samples of nearly the same colour, since libimagequant's time grows with the colours that it is given.
enum ColorClusters {
  private static let mostClusters = 1800
  /// With each try, the cubes' side grows by one level and by this part of itself.
  private static let growthDivisor = 4

  /// Cuts the space of colours into cubes, as small as the limit allows, and gives the mean of the samples in each.
  static func merge(_ counts: [ColorCount]) -> [ColorCount] {
    var side = 1
    while true {
      if let sums = sums(of: counts, inCubesOfSide: side) {
        return sums.map { ColorCount(color: $0.mean, samples: $0.samples) }
      }
      side += side / growthDivisor + 1
    }
  }

  /// Nil if the samples lie in too many cubes.
  private static func sums(of counts: [ColorCount], inCubesOfSide side: Int) -> [ColorSum]? {
    // A table spares three divisions for each colour.
    let cubeOfLevel = (0...Int(UInt8.max)).map { UInt8($0 / side) }
    var cubes = ColorSet(capacity: mostClusters)
    var sums = [ColorSum](repeating: ColorSum(), count: mostClusters)
    for count in counts {
      let color = count.color
      let cube = GIFColor(
        red: cubeOfLevel[Int(color.red)], green: cubeOfLevel[Int(color.green)], blue: cubeOfLevel[Int(color.blue)])
      guard let index = cubes.insert(cube) else { return nil }
      sums[index].add(count)
    }
    sums.removeLast(mostClusters - cubes.colors.count)
    return sums
  }
}
