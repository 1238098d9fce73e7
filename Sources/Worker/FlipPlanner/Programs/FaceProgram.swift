import Shaders

/// `face.frag`: a fill in true perspective, with its smooth edge.
struct FaceProgram: Program {
  /// How much of the shader the rectangles need. Each step costs time in every pixel.
  enum Detail {
    /// The source alone, which the blend tints.
    case bare
    /// The source over the background. No edge passes through the rectangles.
    case inside
    case edge
    /// An edge with round corners, a border or a limit.
    case styled
    /// The edge of a sliver.
    case thin

    fileprivate var flags: [String] {
      switch self {
      case .bare: ["BARE"]
      case .inside: []
      case .edge: ["EDGE"]
      case .styled: ["EDGE", "STYLED"]
      case .thin: ["EDGE", "STYLED", "THIN"]
      }
    }
  }

  /// How the shader finds a pixel's place in the texture.
  private enum Lookup {
    case none
    /// The rectangles carry their places.
    case carried
    /// By the map from the screen, with which an edge samples the middle of its covered part.
    case mapped

    var flags: [String] {
      switch self {
      case .none: []
      case .carried: ["CARRIED"]
      case .mapped: ["MAPPED"]
      }
    }
  }

  private static let family = ShaderFamily("face", source: Shaders.face)

  /// What all the passes of one fill have in common. They share it, since a crowded frame has very many.
  private final class Shared {
    let lookup: Lookup
    let coverage: Coverage
    let toSource: MapUniforms
    let window: SourceWindow
    let background: RGBA
    let tint: RGBA
    private(set) var border: (sides: SideUniforms, color: RGBA)?
    /// Of a sliver, from the coverage's origin.
    private(set) var corners: [SIMD2<Double>]?

    init(_ fill: Fill, of drawing: Drawing, sampling: Sampling, isEdge: Bool) {
      let shape = drawing.shape
      coverage = Coverage(of: drawing, borderWidth: fill.borderWidth, isFarPart: fill.isFarPart)
      let origin = coverage.origin
      toSource = MapUniforms(sampling.map, from: origin)
      window = sampling.window
      if case .nothing = sampling.source {
        lookup = .none
      } else {
        lookup = isEdge && !sampling.isScreen ? .mapped : .carried
      }
      background = fill.background
      tint = drawing.tint
      guard isEdge else { return }
      if fill.borderWidth > 0 {
        border = (SideUniforms(shape.sides(inset: fill.borderWidth), from: origin), fill.borderColor)
      }
      if shape.bleed == .zero, shape.isSliver { corners = shape.corners?.map { $0 - origin } }
    }
  }

  var detail: Detail
  /// What the pass reads.
  var texture: SampledTexture?
  /// How many samples are averaged. The rectangles carry the step between them.
  var taps = 1
  private let shared: Shared

  init(_ fill: Fill, of drawing: Drawing, sampling: Sampling, isEdge: Bool) {
    shared = Shared(fill, of: drawing, sampling: sampling, isEdge: isEdge)
    if !isEdge {
      detail = .inside
    } else if shared.corners != nil {
      detail = .thin
    } else if drawing.shape.radius > 0 || shared.border != nil || drawing.shape.limit != nil {
      detail = .styled
    } else {
      detail = .edge
    }
  }

  var shader: Shader {
    var flags = detail.flags + shared.lookup.flags
    // Two taps are by far the commonest number above one, and cost half as much without a loop.
    if taps > 1 { flags.append(taps == 2 ? "TWO_TAPS" : "TAPS") }
    return Self.family.shader(flags: flags)
  }

  func setUniforms(_ uniforms: inout Uniforms) {
    shared.coverage.setUniforms(&uniforms)
    if shared.lookup == .mapped, let texture {
      shared.toSource.setUniforms(&uniforms, as: "pictureU", "pictureV", "pictureW")
      uniforms.set("window", shared.window.start.xy, shared.window.end.xy)
      uniforms.set("toTexture", texture.scale, texture.offset)
    }
    uniforms.set("taps", [Double(taps), 1 / Double(taps)], .zero)
    uniforms.set("background", shared.background)
    uniforms.set("tint", shared.tint)
    if let border = shared.border {
      border.sides.setUniforms(&uniforms, as: "innerA", "innerB", "innerC")
      uniforms.set("borderColor", border.color)
    }
    if let corners = shared.corners {
      uniforms.set("cornersX", SIMD4(corners.map(\.x)))
      uniforms.set("cornersY", SIMD4(corners.map(\.y)))
    }
  }
}
