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

  private static let wide = SIMD2(1280.0, 720)
  private static let upright = SIMD2(720.0, 1280)

  private func slide(_ size: SIMD2<Double>, facesAt places: [SIMD2<Double>] = []) -> Slideshow.Slide {
    var slide = Slideshow.Slide(size: size)
    slide.facts.subject = [0.5, 0.3]
    slide.facts.faces = places.map { .init(origin: $0, size: SIMD2(repeating: size.min() / 10) / size) }
    return slide
  }

  private func treatment(
    of slide: Slideshow.Slide, in canvas: SIMD2<Double>, fit: Slideshow.Fit = .auto, sweeps: Bool = true
  ) -> String {
    let shot = Framing(show: Slideshow(slides: [slide], fit: fit, sweeps: sweeps), index: 0, canvas: canvas).shot()
    return "\(shot.fit) \("\(shot.move)".prefix { $0 != "(" })"
  }

  @Test func eachKindOfSlideGetsItsShot() {
    let apart: [SIMD2<Double>] = [[0.1, 0.3], [0.8, 0.3]]
    #expect(treatment(of: slide([4000, 1000], facesAt: apart), in: Self.wide) == "cover sweep")
    #expect(treatment(of: slide([1000, 5000]), in: Self.wide) == "cover sweep")
    #expect(treatment(of: slide([3000, 2000]), in: Self.upright) == "cover sweep")
    #expect(treatment(of: slide([3000, 2000]), in: Self.upright, sweeps: false) == "blur scaling")
    #expect(treatment(of: slide([2000, 3000]), in: Self.wide) == "blur scaling")
    #expect(treatment(of: slide([2000, 3000], facesAt: [[0.4, 0.2]]), in: Self.wide) == "cover drift")
    #expect(treatment(of: slide([3000, 2000], facesAt: apart), in: Self.upright) == "blur scaling")
    #expect(treatment(of: slide([3000, 2000], facesAt: apart), in: Self.upright, fit: .cover) == "cover sweep")
    var low = slide([2000, 1126])
    low.facts.subject = [0.5, 0.9]
    #expect(treatment(of: low, in: Self.wide) == "cover drift")
    low.facts.size = [2000, 1500]
    #expect(treatment(of: low, in: Self.wide) == "cover sweep")
    var plan = slide([400, 300])
    plan.facts.isDrawing = true
    #expect(treatment(of: plan, in: Self.wide) == "blur still")
  }

  @Test(arguments: [wide, upright, [720, 720]], [[3000, 2000], [2000, 3000], [4000, 3000]] as [SIMD2<Double>])
  func everyFrameHoldsEveryHead(canvas: SIMD2<Double>, size: SIMD2<Double>) throws {
    let places = Array(stride(from: 0.0, through: 0.9, by: 0.15))
    for place in places.flatMap({ x in places.map { SIMD2(x, $0) } }) {
      let slide = slide(size, facesAt: [place, [0.45, 0.3]])
      let heads = try #require(Subject(of: slide)?.heads)
      let job = try Slideshow(slides: [slide], size: canvas, zoom: 3).pan().job
      let timeline = Timeline(job, imageSizes: [size])
      for time in stride(from: 0.0, through: 4, by: 0.25) {
        guard case .face(let face) = timeline.pose(at: time).nodes[0].layers[0].content,
          let image = face.image?.destination
        else { continue }
        // Views are rounded to thousandths of the picture.
        let slack = image.size / 1000
        #expect(all(image.origin + heads.origin * image.size .>= -slack))
        #expect(all(image.origin + heads.end * image.size .<= canvas + slack))
      }
    }
  }
}
