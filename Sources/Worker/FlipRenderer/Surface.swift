import FlipPixels
import FlipPlanner

/// A frame's pixels, and what is kept from the frames before.
package final class Surface {
  package let frame: PackedFrame
  var planner: FramePlanner
  /// The framebuffers of the targets that outlive a plan.
  private var kept: [(kind: RenderTarget.Kind, framebuffer: Framebuffer)] = []

  package init(_ frame: PackedFrame) {
    self.frame = frame
    planner = FramePlanner(size: [frame.width, frame.height])
  }

  /// Makes the next frame be drawn whole.
  package func invalidate() {
    planner.invalidate()
    dropBackdrop()
  }

  func dropBackdrop() { kept.removeAll { $0.kind == .backdrop } }

  func framebuffer(for target: RenderTarget, in context: GLContext) throws -> Framebuffer {
    if let known = kept.first(where: { $0.kind == target.kind && $0.framebuffer.texture.size == target.size }) {
      return known.framebuffer
    }
    let framebuffer = try Framebuffer(size: target.size, in: context)
    kept.append((target.kind, framebuffer))
    return framebuffer
  }
}
