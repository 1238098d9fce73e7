import FlipPixels
import Testing

@Suite struct PlanesTests {
  @Test(arguments: [false, true])
  func everyColourIsWithinALevelOfTheFormula(isFullRange: Bool) {
    let (red, blue) = (0.2126, 0.0722)
    let coding = PlaneCoding(red: red, blue: blue, isFullRange: isFullRange, hasChromaOnLeft: true)
    let levels = Array(stride(from: UInt8(0), through: 255, by: 15))
    let bitmap = Bitmap(width: 2, height: 2)
    var worst = 0.0
    for (y, u, v) in levels.flatMap({ y in levels.flatMap { u in levels.map { (y, u, $0) } } }) {
      [y, y, y, y, u, v].withUnsafeBytes { bitmap.fill(fromPlanes: $0, as: coding) }
      let luma = isFullRange ? Double(y) : (Double(y) - 16) * 255 / 219
      let chroma = (SIMD2(Double(u), Double(v)) - 128) * (isFullRange ? 1 : 255.0 / 224)
      let r = luma + 2 * (1 - red) * chroma.y
      let b = luma + 2 * (1 - blue) * chroma.x
      let g = (luma - red * r - blue * b) / (1 - red - blue)
      for (channel, exact) in [b, g, r].enumerated() {
        worst = max(worst, abs(Double(bitmap.row(1)[channel]) - min(max(exact, 0), 255)))
      }
    }
    #expect(worst < 0.7)
  }
}
