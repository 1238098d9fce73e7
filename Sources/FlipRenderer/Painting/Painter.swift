/// Paints lists of drawings into targets.
final class Painter {
  let context: GLContext
  let programs: ProgramLibrary
  let textures: TextureStore
  let targets: TargetPool
  let readback: Readback
  /// Bound where a shader has a sampler but nothing to sample.
  let blank: Texture
  /// Reused by every fill.
  private var batches = Batches()

  init(context: GLContext) throws {
    self.context = context
    programs = ProgramLibrary(context: context)
    textures = TextureStore(context: context)
    targets = TargetPool(context: context)
    readback = Readback(context: context)
    blank = try Texture(size: [3, 3], in: context)
  }

  func paint(_ canvas: Canvas) throws {
    let group = canvas.group
    aim(at: canvas)
    var ground = Rectangles()
    canvas.grid.forEachBarePart(of: canvas.grid.area, showing: TileGrid.base) { ground.add($0) }
    try drawSolid(ground, color: group.base, blend: .replace)
    for (index, drawing) in group.drawings.enumerated() where canvas.grid.shows(index, within: drawing.bounds) {
      switch drawing.kind {
      case .fill(let fill): try paint(fill, of: drawing, index: index, on: canvas)
      case .shadow(let shadow): try paint(shadow, of: drawing, index: index, on: canvas)
      case .curl(let curl): try paint(curl, of: drawing, index: index, on: canvas)
      }
    }
    guard let frame = canvas.frame else { return }
    canvas.grid.forEachUndeliveredRun { readback.copy($0, corner: canvas.grid.corner, to: frame) }
  }

  /// Lends empty batches that have kept their memory. They are taken out meanwhile, so that no array is copied.
  func withBatches(_ body: (inout Batches) throws -> Void) rethrows {
    var lent = exchange(&batches, with: Batches())
    defer {
      lent.removeAll()
      batches = lent
    }
    try body(&lent)
  }

  func aim(at canvas: Canvas) { context.aim(at: canvas.target, corner: canvas.grid.corner) }

  /// Paints a group into a scratch target, which the caller gives back to the pool.
  func paintAside(_ group: Group, tiles grid: TileGrid) throws -> Target {
    let target = try targets.take(atLeast: grid.area.corner &+ grid.area.size &- grid.corner)
    try paint(Canvas(group, target: target, grid: grid))
    return target
  }

  func paintAside(_ sheet: Sheet) throws -> Target {
    try paintAside(sheet.group, tiles: TileGrid(area: PixelRect(size: sheet.size), painted: true))
  }

  func drawSolid(_ rectangles: Rectangles, color: SIMD4<Double>, blend: Blend) throws {
    guard !rectangles.isEmpty else { return }
    try programs.use(.solid).set(.tint, color.forLinearRasterizer)
    context.draw(rectangles, blend: blend)
  }

  /// Sets the uniforms of `coverage.glsl`, and returns the pixel from which the shader measures.
  @discardableResult
  func describe(_ drawing: Drawing, to program: Program, isFarPart: Bool = false) -> SIMD2<Double> {
    let (shape, origin) = (drawing.shape, drawing.bounds.centre.rounded(.down))
    program.set(.origin, SIMD4(lowHalf: origin, highHalf: .zero))
    program.set(shape.drawnSides, from: origin, as: (.sideA, .sideB, .sideC))
    program.set(.translation(-shape.size / 2) * shape.toLocal, from: origin, as: (.localU, .localV, .localW))
    program.set(.limit, SIMD4(shape.limit?.measured(from: origin) ?? [0, 0, 1], isFarPart ? 1 : 0))
    return origin
  }
}

extension Program {
  func set(_ sides: [Line], from origin: SIMD2<Double>, as names: (a: Uniform, b: Uniform, c: Uniform)) {
    let distances = SIMD4(
      sides[0].value(at: origin), sides[1].value(at: origin), sides[2].value(at: origin), sides[3].value(at: origin))
    set(names.a, SIMD4(sides[0].x, sides[1].x, sides[2].x, sides[3].x))
    set(names.b, SIMD4(sides[0].y, sides[1].y, sides[2].y, sides[3].y))
    set(names.c, distances)
  }

  func set(_ map: Homography, from origin: SIMD2<Double>, as names: (u: Uniform, v: Uniform, w: Uniform)) {
    let w = map.w.measured(from: origin)
    // Any positive multiple is the same map. This one stays in the range of a float.
    let scale = 1 / max(abs(w.x), abs(w.y), abs(w.z))
    set(names.u, SIMD4(map.u.measured(from: origin) * scale, 0))
    set(names.v, SIMD4(map.v.measured(from: origin) * scale, 0))
    set(names.w, SIMD4(w * scale, 0))
  }
}

extension SIMD4<Double> {
  /// The linear rasterizer truncates a uniform to a byte, so this is the nearest byte and a little more.
  var forLinearRasterizer: SIMD4<Double> {
    pointwiseMin(((self * 255).rounded(.toNearestOrAwayFromZero) + 0.25) / 255, .one)
  }
}
