import FlipPixels
import FlipPlanner

/// Runs plans on OpenGL, step by step.
///
/// Every choice that affects a pixel is the planner's, and this only supplies the programs, textures and framebuffers
/// that a plan names. It runs on the thread that owns the context. It is re-entered when a pass needs a
/// `PaintedPicture` that is not in the cache, so the state of one plan lives in `PlanTargets` and not here.
final class Executor {
  let context: GLContext
  let programs: ProgramLibrary
  let textures: TextureStore
  let scratchTargets: FramebufferPool
  private let reader: PixelReader
  /// Reused by every pass.
  private var uniforms = Uniforms()

  init(context: GLContext) {
    self.context = context
    programs = ProgramLibrary(context: context)
    textures = TextureStore(context: context)
    scratchTargets = FramebufferPool(context: context)
    reader = PixelReader(context: context)
  }

  /// Paints into the surface's frame. Throws `RenderError`, and whatever decoding a picture throws.
  func run(_ plan: FramePlan, on surface: Surface) throws {
    textures.beginFrame(of: plan)
    defer { textures.endFrame() }
    try runSteps(of: plan, on: surface) { readback, corner in
      for run in readback.runs {
        reader.copy(run, corner: corner, isTransposed: readback.isTransposed, to: surface.frame)
      }
    }
    for copy in plan.directCopies {
      let source = try textures.bitmap(.zero, of: copy.picture)
      for run in copy.runs {
        surface.frame.store(
          source, from: run.corner &+ copy.shift, columns: run.left..<run.right, rows: run.top..<run.bottom)
      }
    }
    try context.checkErrors()
  }

  /// Paints a picture. This happens in the middle of a frame, when one of its passes first needs the picture.
  func pixels(of plan: FramePlan, in area: PixelRect) throws -> Bitmap {
    let bitmap = Bitmap(width: area.width, height: area.height)
    try runSteps(of: plan, on: nil) { _, corner in context.read(area.moved(by: .zero &- corner), into: bitmap) }
    try context.checkErrors()
    return bitmap
  }

  /// `read` is called with the readback's target bound, and is given the pixel at that target's top left.
  private func runSteps(of plan: FramePlan, on surface: Surface?, read: (Readback, SIMD2<Int>) -> Void) throws {
    var targets = PlanTargets(of: plan, on: surface, pool: scratchTargets)
    for (index, step) in plan.steps.enumerated() {
      switch step {
      case .draw(let pass): try draw(pass, with: &targets)
      case .readBack(let readback):
        let corner = plan[readback.target].corner
        context.bindTarget(try targets.framebuffer(readback.target), corner: corner)
        read(readback, corner)
      }
      targets.release(after: index)
    }
  }

  private func draw(_ pass: Pass, with targets: inout PlanTargets) throws {
    // Making a texture or a target changes what is bound, so all are made before any is bound.
    let inputs = try pass.inputs.map { input in
      switch input.texture {
      case .picture(let texture): try textures.texture(texture)
      case .target(let id): try targets.framebuffer(id).texture
      }
    }
    context.bindTarget(try targets.framebuffer(pass.target), corner: targets.plan[pass.target].corner)
    try blamingUser(for: pass.program.shader) {
      let program = try programs.use(pass.program.shader)
      uniforms.removeAll()
      pass.program.setUniforms(&uniforms)
      program.set(uniforms)
      for (unit, input) in pass.inputs.enumerated() {
        context.bind(inputs[unit], unit: unit, isNearest: input.isNearest)
        if let name = input.sampler { program.set(sampler: name, unit: unit) }
      }
      for band in pass.bands {
        context.draw(band, blend: pass.blend)
        if pass.bandHeight != nil { context.finish() }
      }
    }
  }

  /// Names a user's shader in any error that comes from drawing with it.
  private func blamingUser(for shader: Shader, _ draw: () throws -> Void) throws {
    guard shader.origin == .user else { return try draw() }
    // With earlier errors out of the way, any that follows is this shader's.
    try context.checkErrors()
    do {
      try draw()
      try context.checkErrors()
    } catch var error as RenderError {
      error.shader = shader.name
      throw error
    }
  }
}
