import FlipScene
import Testing

@testable import FlipPresets

@Suite struct FramingTests {
  @Test(
    arguments: [
      ([400, 300], [1280, 720], Slideshow.Fit.cover), ([300, 200], [500, 500], .cover),
      ([301, 200], [500, 500], .blur),
      ([300, 400], [1280, 720], .blur), ([3000, 1000], [1280, 720], .blur),
    ] as [(SIMD2<Double>, SIMD2<Double>, Slideshow.Fit)])
  func autoBlursWhereCoverCutsOverAThird(picture: SIMD2<Double>, frame: SIMD2<Double>, fit: Slideshow.Fit) {
    #expect(Slideshow(fit: .auto).fit(of: .init(size: picture), in: frame) == fit)
  }

  @Test(arguments: [[1, 1], [1, 0.75], [1, 0.2], [0.1, 1]] as [SIMD2<Double>])
  func aPanHoldsItsSubjectAndStaysInThePicture(size: SIMD2<Double>) {
    let slack = 1e-9
    let places = Array(stride(from: 0.0, through: 1, by: 0.125))
    for point in places.flatMap({ x in places.map { SIMD2(x, $0) } }) {
      let (far, near) = Subject(at: point).approach(from: size, to: size / 1.1)
      for crop in [far, near] {
        let margin = crop.size * 0.15
        #expect(crop.origin.min() >= 0 && crop.end.max() <= 1 + slack)
        #expect(all(crop.origin .<= pointwiseMax(point - margin, .zero) + slack))
        #expect(all(crop.end .>= pointwiseMin(point + margin, .one) - slack))
      }
      #expect(abs(near.origin.x + near.size.x / 2 - point.x) <= abs(far.origin.x + far.size.x / 2 - point.x) + slack)
    }
  }

  @Test func aPanKeepsTheHeadAboveABrightShirt() {
    let (far, near) = Subject(at: [0.5, 0.55]).approach(from: [1, 0.75], to: [0.9, 0.68])
    #expect(max(far.origin.y, near.origin.y) < 0.06)
  }
}
