/// The uniforms of `coverage.glsl`, with which a shader finds how much of a pixel a drawing's shape covers.
struct Coverage {
  /// The pixel from which the shader measures. A near one keeps its floats precise.
  let origin: ScreenPoint
  private let sides: SideUniforms
  private let toCentred: MapUniforms
  private let outline: SIMD4<Double>
  private let limit: SIMD4<Double>

  init(of drawing: Drawing, borderWidth: Double = 0, isFarPart: Bool = false) {
    let shape = drawing.shape
    origin = Point(drawing.bounds.centre.xy.rounded(.down))
    sides = SideUniforms(shape.drawnSides, from: origin)
    toCentred = MapUniforms(shape.toCentred, from: origin)
    outline = SIMD4(lowHalf: shape.size / 2, highHalf: [shape.radius, borderWidth])
    limit = SIMD4((shape.limit?.measured(from: origin) ?? .everywhere).terms, isFarPart ? 1 : 0)
  }

  func setUniforms(_ uniforms: inout Uniforms) {
    uniforms.set("origin", origin.xy, .zero)
    sides.setUniforms(&uniforms, as: "sideA", "sideB", "sideC")
    toCentred.setUniforms(&uniforms, as: "localU", "localV", "localW")
    uniforms.set("outline", outline)
    uniforms.set("limit", limit)
  }
}

/// A shape's four sides as three uniforms, so that a shader finds all four distances at once.
struct SideUniforms {
  private var a = SIMD4<Double>.zero
  private var b = SIMD4<Double>.zero
  private var c = SIMD4<Double>.zero

  init(_ sides: [ScreenLine], from origin: ScreenPoint) {
    for (index, side) in sides.enumerated() {
      a[index] = side.a
      b[index] = side.b
      c[index] = side.value(at: origin)
    }
  }

  func setUniforms(_ uniforms: inout Uniforms, as nameA: StaticString, _ nameB: StaticString, _ nameC: StaticString) {
    uniforms.set(nameA, a)
    uniforms.set(nameB, b)
    uniforms.set(nameC, c)
  }
}

/// A map from the screen as three uniforms, one for each of its rows.
struct MapUniforms {
  private let u: SIMD4<Double>
  private let v: SIMD4<Double>
  private let w: SIMD4<Double>

  init<To>(_ map: Homography<ScreenSpace, To>, from origin: ScreenPoint) {
    let depth = map.w.measured(from: origin)
    // Any positive multiple is the same map. This one stays in the range of a float.
    let scale = 1 / max(abs(depth.a), abs(depth.b), abs(depth.c))
    u = SIMD4(map.u.measured(from: origin).terms * scale, 0)
    v = SIMD4(map.v.measured(from: origin).terms * scale, 0)
    w = SIMD4(depth.terms * scale, 0)
  }

  func setUniforms(_ uniforms: inout Uniforms, as nameU: StaticString, _ nameV: StaticString, _ nameW: StaticString) {
    uniforms.set(nameU, u)
    uniforms.set(nameV, v)
    uniforms.set(nameW, w)
  }
}
