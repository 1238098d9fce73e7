import Glibc
import Shaders

/// Adds the passes of a Gaussian blur to a plan, and tracks where the result lies.
///
/// The painting is halved until the blur is a few pixels wide, and then blurred across and down. So the cost falls as
/// the radius grows. After each pass, `painting` is the latest result, `window` is its valid part, and `fromOriginal`
/// maps the first painting's pixels to it. A *bell* is the Gaussian kernel along one axis.
struct GaussianBlur {
  /// What lies beyond the valid part.
  enum Edges {
    case clear, mirrored
  }

  /// The blur reaches this many deviations.
  static let reach = 3.0
  /// Pixels around the result, which a bilinear tap at its very edge reads.
  private static let margin = 2
  /// The variance, in pixels squared, that a coarse pixel's own width and the bilinear tap that reads it add.
  private static let varianceOfResampling = 1.0 / 12 + 1.0 / 6

  private(set) var painting: Painting
  private(set) var window: SourceWindow
  private(set) var fromOriginal = Homography<SourceSpace, SourceSpace>()
  /// Bounds a convex part of the original that is opaque. Deep inside it, a shadow needs no blurring.
  var solid: [ScreenLine]?
  private let edges: Edges

  init(of painting: Painting, area: PixelRect, edges: Edges) {
    self.painting = painting
    self.edges = edges
    window = SourceWindow(start: Point(SIMD2(area.corner)), end: Point(SIMD2(area.corner &+ area.size)))
  }

  /// Adds the passes. `deviation` is in the painting's pixels. `isResampled` says that the caller will resample the
  /// result, which blurs it a little more. With a `shadowColor`, the result is that colour times the alpha.
  mutating func run(deviation: SIMD2<Double>, isResampled: Bool, shadowColor: RGBA? = nil, in plan: inout FramePlan) {
    var deviation = deviation
    var lostVariance = SIMD2(repeating: isResampled ? Self.varianceOfResampling : 0)
    // llvmpipe rounds down when it mixes 8-bit texels, which shows in a wide blur. Halved steps are small enough for 16.
    var isHalved = false
    let widest = isResampled ? Tuning.widestBlur.ofOthers : Tuning.widestBlur.ofScreenPixels
    while true {
      // A painting as long as the longest texture has no room for a margin, and is halved for that.
      let halves = (deviation .>= widest) .| (window.size .> Tuning.flatFaceSideLimits.upperBound + 2)
      guard any(halves) else { break }
      // Two halvings in one pass spare writing and reading the painting between them.
      let isQuartered = all(deviation .>= 2 * widest)
      let step = SIMD2<Double>.one.replacing(with: isQuartered ? 4 : 2, where: halves)
      addPass(BlurProgram.Kernel(), step: step, margin: .zero, isDeep: true, to: &plan)
      isHalved = true
      deviation /= step
      lostVariance.replace(with: Self.varianceOfResampling, where: halves)
    }
    for axis in deviation.indices {
      let variance = deviation[axis] * deviation[axis] - lostVariance[axis]
      deviation[axis] = lostVariance[axis] > 0 ? max(variance, 0).squareRoot() : Self.overSquarePixels(deviation[axis])
    }
    let across = BlurProgram.Kernel(direction: [1, 0], deviation: deviation.x)
    var down = BlurProgram.Kernel(direction: [0, 1], deviation: deviation.y)
    down.shadowColor = shadowColor
    // A blur with clear edges spreads. The extra pixel is for what was left to resampling.
    let spread = edges == .clear ? SIMD2(across.radius, down.radius) &+ 1 : .zero
    addPass(across, step: .one, margin: [spread.x, 0], isDeep: isHalved, to: &plan)
    addPass(down, step: .one, margin: [Self.margin, Self.margin + spread.y], isDeep: false, to: &plan)
  }

  /// The deviation at which a bell that is sampled at pixel centres acts as a true blur of square pixels would.
  private static func overSquarePixels(_ deviation: Double) -> Double {
    // A pixel's square has a variance of a twelfth, and it counts twice: in the source and in the result.
    let variance = deviation * deviation + 1.0 / 6
    // A narrow blur reaches only the next pixel, and gives it less weight than that variance implies.
    let neighbour = deviation / (2 * Double.pi).squareRoot()
    guard neighbour < 1.0 / 4 else { return variance.squareRoot() }
    let narrowVariance = -0.5 / log(neighbour / (1 - 2 * neighbour))
    return min(variance, narrowVariance).squareRoot()
  }

  private static func split(_ area: PixelRect, by lines: [ScreenLine]?) -> (inside: [PixelRect], outside: [PixelRect]) {
    guard let lines else { return ([], [area]) }
    let region = Region(lines)
    var parts: (inside: [PixelRect], outside: [PixelRect]) = ([], [])
    for top in stride(from: area.top, to: area.bottom, by: Tuning.solidStripHeight) {
      let strip = area.rows(from: top, to: min(top + Tuning.solidStripHeight, area.bottom))
      let core = region.covered(in: strip)
      guard !core.isEmpty else {
        parts.outside.append(strip)
        continue
      }
      parts.inside.append(core)
      strip.forEachPart(outside: core) { parts.outside.append($0) }
    }
    return parts
  }

  /// Makes a new painting, with one pixel for each `step` of this one's, and `margin` more on every side.
  private mutating func addPass(
    _ kernel: BlurProgram.Kernel, step: SIMD2<Double>, margin: SIMD2<Int>, isDeep: Bool, to plan: inout FramePlan
  ) {
    let extent = window.size / step
    let inner = SIMD2(Int(flooring: extent.x.rounded(.up)), Int(flooring: extent.y.rounded(.up)))
    let area = PixelRect(size: inner &+ margin &* 2)
    let start = window.start.xy - SIMD2(margin) * step
    let program = BlurProgram(
      kernel: kernel, edges: edges, texture: SampledTexture(painting), window: window, step: step, start: start)
    // A tap at the very end of a deep target reads a little of the next texel, so that has to be painted too.
    let painted = PixelRect(size: area.size &+ 1)
    let target = plan.add(RenderTarget.scratch(holding: painted, kind: isDeep ? .deep : .scratch))
    let reach = kernel.direction * Double(kernel.radius + 1)
    solid = solid?.map { line in
      let shrunk = line.pushedOut(by: -abs((line.normal * reach).sum()))
      return Homography<ScreenSpace, ScreenSpace>.scale(step, then: start).pullBack(shrunk).normalized
    }
    let parts = Self.split(painted, by: solid)
    plan.fill(parts.inside, of: target, with: kernel.shadowColor ?? .one, blend: .replace)
    plan.add(
      Pass(
        target: target, inputs: [Pass.Input(texture: .target(painting.target))], program: program, blend: .replace,
        rectangles: parts.outside.map(Rectangle.init)))
    painting = plan.painting(in: target)
    fromOriginal = Homography<SourceSpace, SourceSpace>.scale(1 / step, then: -start / step) * fromOriginal
    switch edges {
    case .clear: window = SourceWindow(start: .origin, end: Point(SIMD2(area.size)))
    case .mirrored: window = SourceWindow(start: Point(SIMD2(margin)), end: Point(SIMD2(margin) + extent))
    }
  }
}

/// `blur.frag`.
private struct BlurProgram: Program {
  /// A bell along one axis. With no deviation it is one bilinear tap.
  struct Kernel {
    /// Below this deviation, a neighbour's weight is nothing in a byte.
    private static let leastDeviation = 0.2

    private static let widestNarrowBell = 1.75

    var direction = SIMD2<Double>.zero
    var deviation = 0.0
    var shadowColor: RGBA?

    /// In whole pixels.
    var radius: Int { deviation > Self.leastDeviation ? Int((deviation * GaussianBlur.reach).rounded(.up)) : 0 }

    /// Whether `pairs` holds all of it. Past them, the widest such bell has a seven-hundredth of its weight.
    var isNarrow: Bool { deviation <= Self.widestNarrowBell }

    /// The three bilinear taps on each side of a narrow bell, each of which weighs two neighbouring pixels.
    var pairs: (offsets: SIMD3<Double>, weights: SIMD3<Double>) {
      func bell(_ places: SIMD3<Double>) -> SIMD3<Double> {
        SIMD3(places.indices.map { exp(-0.5 * places[$0] * places[$0] / (deviation * deviation)) })
      }
      let near = SIMD3<Double>(0, 2, 4)
      // Each side takes half of the middle pixel.
      let weights = bell(near) * [0.5, 1, 1] + bell(near + 1)
      return (near + bell(near + 1) / weights, weights / (2 * weights.sum()))
    }
  }

  private static let family = ShaderFamily("blur", source: Shaders.blur)

  let kernel: Kernel
  let edges: GaussianBlur.Edges
  let texture: SampledTexture
  let window: SourceWindow
  /// A pixel of the target, times `step` and plus `start`, is its place in the source.
  let step: SIMD2<Double>
  let start: SIMD2<Double>

  var shader: Shader {
    var flags = edges == .mirrored ? ["MIRRORED"] : []
    if kernel.radius > 0 { flags.append(kernel.isNarrow ? "NARROW_BELL" : "BELL") }
    if step.max() > 2 { flags.append("QUARTER") }
    if kernel.shadowColor != nil { flags.append("SHADOW") }
    return Self.family.shader(flags: flags)
  }

  func setUniforms(_ uniforms: inout Uniforms) {
    uniforms.set("toSource", step, start - window.start.xy)
    uniforms.set("extent", window.size, .zero)
    uniforms.set("toTexture", texture.scale, texture.offset + window.start.xy * texture.scale)
    if kernel.radius > 0 {
      uniforms.set("bell", kernel.direction, [-0.5 / (kernel.deviation * kernel.deviation), Double(kernel.radius)])
    }
    if kernel.radius > 0, kernel.isNarrow {
      let pairs = kernel.pairs
      uniforms.set("pairOffsets", SIMD4(pairs.offsets, 0))
      uniforms.set("pairWeights", SIMD4(pairs.weights, 0))
    }
    if let color = kernel.shadowColor { uniforms.set("shadowColor", color) }
  }
}
