import FlipPixels
import FlipScene
import Shaders

/// A gradient that fills the drawing's shape.
struct GradientFill: Effect {
  var gradient: PosedGradient
  /// Colours in place of the gradient's own, which then tells only where they lie and how fast they change.
  var ramp: PictureReference?

  var paintsOffscreen: Bool { false }
  var isOpaque: Bool { gradient.colors.allSatisfy { $0.alpha == 1 } }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    let texture = PictureTexture(whole: ramp?.picture ?? GradientRamp(gradient))
    let input = Pass.Input(texture: .picture(texture))
    let cells = RampCells(of: gradient, reading: texture, in: placed)
    if let cells {
      let drawing = placed.drawing
      let blend = isOpaque && drawing.tint.alpha == 1 && !drawing.isAdded ? .replace : drawing.blend
      let weighted = drawing.tint == .one ? blend : blend.tinted(drawing.tint, isOpaque: isOpaque)
      plan.add(
        Pass(
          target: placed.canvas.target, inputs: [Pass.Input(texture: .picture(texture), isNearest: true)],
          program: weighted == nil ? FlatProgram.tinted(drawing.tint) : FlatProgram.copy, blend: weighted ?? blend,
          rectangles: cells.rectangles))
    }
    plan.fillShape(of: placed, onlyEdge: cells != nil, inputs: [input], blend: placed.drawing.blend) { isEdge in
      GradientProgram(gradient: gradient, drawing: placed.drawing, isEdge: isEdge)
    }
  }
}

extension LayerComposer {
  /// The face's gradient over the layer's rectangle, if it has one.
  func gradient(of face: PosedFace) -> [Drawing] {
    guard let gradient = face.gradient else { return [] }
    return stage.drawing(.effect(GradientFill(gradient: gradient)), stage.shape(rect))
  }
}

extension PosedGradient {
  /// Colours that change within this share of the gradient's length need several samples in a pixel.
  private static let sharpSpan = 0.02

  var isSharp: Bool { (kind == .conic && colors.first != colors.last) || shortestSpan < Self.sharpSpan }

  /// The most levels by which its colour changes in a point, on a face of this size. Nil where that has no bound.
  func steepestSlope(over size: SIMD2<Double>) -> Double? {
    guard kind != .conic, !isSharp else { return nil }
    let startToEnd = end - start
    let rampsPerPoint =
      kind == .radial
      ? 1 / (startToEnd.magnitude * size).min() : (startToEnd / size).length / (startToEnd * startToEnd).sum()
    let step = zip(colors, colors.dropFirst()).map { max(($1 - $0).max(), ($0 - $1).max()) }.max() ?? 0
    return Double(UInt8.max) * step / shortestSpan * rampsPerPoint
  }

  /// The least distance between two colours, as a share of the gradient's length.
  var shortestSpan: Double { zip(locations, locations.dropFirst()).map { $1 - $0 }.min() ?? 1 }
}

extension PosedFace {
  /// The colour under the face's gradient and image. Under an opaque gradient it is opaque too, so that the face is
  /// known to be opaque.
  var base: RGBA {
    guard let colors = gradient?.colors, colors.allSatisfy({ $0.alpha == 1 }) else { return background }
    return colors.first ?? background
  }
}

/// A gradient's colours from 0 to 1, as one row of pixels. Its first and last pixel have the ends' own colours.
final class GradientRamp: Picture {
  static let length = Tuning.longestWholeLevel

  let key: String
  let size = SIMD2(Double(GradientRamp.length), 1)
  let isOpaque = false
  let isVector = false
  let finestLevel = 0
  private let stops: [(color: RGBA, location: Double)]

  init(_ gradient: PosedGradient) {
    stops = Array(zip(gradient.colors, gradient.locations))
    key = "gradient " + stops.map { "\($0.color.hexadecimal)@\($0.location)" }.joined(separator: " ")
  }

  func decodedLevel(for level: Int) -> Int { 0 }

  func decode(level: Int) -> Bitmap {
    // The key holds whole bytes, so the pixels may depend on no more than those.
    let bytes = stops.map { ($0.color * Double(UInt8.max) + 0.5).rounded(.down) }
    var next = 0
    let row = (0..<Self.length).map { index -> SIMD4<UInt8> in
      let place = Double(index) / Double(Self.length - 1)
      while next < stops.count, stops[next].location <= place, index > 0 { next += 1 }
      let before = max(next - 1, 0)
      let after = min(next, stops.count - 1)
      let span = stops[after].location - stops[before].location
      let share = span > 0 ? (place - stops[before].location) / span : 0
      let color = bytes[before] + (bytes[after] - bytes[before]) * share
      return SIMD4(color.clamped(lowerBound: .zero, upperBound: .init(repeating: 255)), rounding: .toNearestOrEven)
    }
    return Bitmap(premultipliedRow: row)
  }
}

/// `gradient.frag`.
private struct GradientProgram: Program {
  /// A shorter distance from `start` to `end` counts as this long, so that nothing is divided by zero.
  private static let shortestLength = 1e-6
  /// A point that is further from the face counts as this far, which keeps it in the range of a shader's floats.
  private static let furthest = SIMD2(repeating: 1e6)
  private static let family = ShaderFamily("gradient", source: Shaders.gradient)

  let gradient: PosedGradient
  let drawing: Drawing
  let isEdge: Bool

  var shader: Shader {
    let kind =
      switch gradient.kind {
      case .linear: "LINEAR"
      case .radial: "RADIAL"
      case .conic: "CONIC"
      }
    return Self.family.shader(flags: [kind] + (gradient.isSharp ? ["SHARP"] : []) + (isEdge ? ["EDGE"] : []))
  }

  func setUniforms(_ uniforms: inout Uniforms) {
    let start = gradient.start.clamped(lowerBound: -Self.furthest, upperBound: Self.furthest)
    let startToEnd = gradient.end.clamped(lowerBound: -Self.furthest, upperBound: Self.furthest) - start
    let axes: SIMD2<Double>
    switch gradient.kind {
    case .radial: axes = 1 / pointwiseMax(startToEnd.magnitude, SIMD2(repeating: Self.shortestLength))
    case .linear, .conic:
      axes = (startToEnd == .zero ? [0, 1] : startToEnd.direction) / max(startToEnd.length, Self.shortestLength)
    }
    let length = Double(GradientRamp.length)
    Coverage(of: drawing).setUniforms(&uniforms)
    uniforms.set("fromStart", 1 / drawing.shape.size, 0.5 - start)
    uniforms.set("axes", axes, [(length - 1) / length, 0.5 / length])
    uniforms.set("tint", drawing.tint)
  }
}
