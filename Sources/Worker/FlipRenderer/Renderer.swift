import FlipPixels
import FlipPlanner

/// Turns display lists into pixels. This is all that the worker sees of OpenGL.
///
/// A worker has one, whose caches of programs and textures serve all its jobs. It owns the OpenGL context, so it must
/// be used only on the thread that made it.
package final class Renderer: PlanPainter {
  /// The part of a frame outside which nothing differs from the frame before.
  package typealias Change = (columns: Range<Int>, rows: Range<Int>)

  private let executor: Executor

  /// `backend` is `osmesa`, `egl`, or nil for the first that works. Throws `RenderError`.
  package init(backend: String?) throws { executor = Executor(context: try GLContext(backend: backend)) }

  package var backend: String { executor.context.backend }
  /// The names and versions that OpenGL gives for itself.
  package var description: String { executor.context.description }

  /// Keeps the cache of images well inside what the process may use.
  package func fit(memory: Int) { executor.textures.fit(memory: memory) }

  /// Gives up the memory that goes with a frame's size.
  package func releaseTargets() {
    executor.scratchTargets.empty()
    executor.context.finish()
  }

  /// Draws a frame. Only what differs from the surface's last frame is drawn. Returns nil when nothing did.
  package func draw(_ list: DisplayList, on surface: Surface) throws -> Change? {
    guard let plan = surface.planner.plan(list) else { return nil }
    do {
      try executor.run(plan, on: surface)
    } catch {
      surface.invalidate()
      // The next frame may be another job's, which must get neither this one's queued draws nor its errors.
      executor.context.finish()
      try executor.context.checkErrors()
      throw error
    }
    let changed = plan.changed
    return (changed.left..<changed.right, changed.top..<changed.bottom)
  }

  package func pixels(of plan: FramePlan, in area: PixelRect) throws -> Bitmap {
    try executor.pixels(of: plan, in: area)
  }

  /// Has llvmpipe compile the shaders that most jobs need, so that the first request does not wait for them.
  package func warmUp() throws {
    try executor.run(.warmUp, on: Surface(PackedFrame(width: 0, height: 0, channels: 3, header: "")))
    executor.context.finish()
  }

  /// Throws the compiler's log when a transition's source has a mistake.
  package func compile(transition source: String) throws {
    _ = try executor.programs.use(Shader(transition: source, path: ""))
  }
}
