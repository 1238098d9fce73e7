import FlipPlanner

/// Keeps the framebuffers of scratch targets between uses.
final class FramebufferPool {
  let context: GLContext
  /// The most recently used is last.
  private var idle: [Framebuffer] = []
  private var holes = HeapHoles()

  init(context: GLContext) { self.context = context }

  /// A framebuffer of exactly this size, with any pixels.
  func take(size: SIMD2<Int>, isDeep: Bool) throws -> Framebuffer {
    guard let index = idle.lastIndex(where: { $0.texture.size == size && $0.texture.isDeep == isDeep }) else {
      return try Framebuffer(size: size, isDeep: isDeep, in: context)
    }
    return idle.remove(at: index)
  }

  func giveBack(_ framebuffer: Framebuffer) {
    idle.append(framebuffer)
    let limits = Tuning.idleTargets
    while idle.count > limits.least, idle.count > limits.most || idleBytes > limits.bytes {
      let bytes = idle.removeFirst().texture.byteCount
      holes.add(bytes)
    }
  }

  func empty() { idle = [] }

  private var idleBytes: Int { idle.reduce(0) { $0 + $1.texture.byteCount } }
}
