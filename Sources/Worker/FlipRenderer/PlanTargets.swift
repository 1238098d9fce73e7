import FlipPlanner

/// Gives each target of one plan a framebuffer, from its first use to its last.
struct PlanTargets {
  let plan: FramePlan
  private let lastUses: [Int?]
  /// Nil for a plan that has only scratch targets.
  private let surface: Surface?
  private let pool: FramebufferPool
  /// The scratch targets that are in use. There are only as many as groups are nested.
  private var scratch: [(id: TargetID, framebuffer: Framebuffer)] = []

  init(of plan: FramePlan, on surface: Surface?, pool: FramebufferPool) {
    self.plan = plan
    lastUses = plan.lastUses
    self.surface = surface
    self.pool = pool
    if !plan.targets.contains(where: { $0.kind == .backdrop }) { surface?.dropBackdrop() }
  }

  mutating func framebuffer(_ id: TargetID) throws -> Framebuffer {
    let target = plan[id]
    if let surface, target.kind == .frame || target.kind == .backdrop {
      return try surface.framebuffer(for: target, in: pool.context)
    }
    if let known = scratch.last(where: { $0.id == id }) { return known.framebuffer }
    let framebuffer = try pool.take(size: target.size, isDeep: target.kind == .deep)
    scratch.append((id, framebuffer))
    return framebuffer
  }

  /// Gives back the scratch targets that no later step uses.
  mutating func release(after step: Int) {
    while let index = scratch.lastIndex(where: { lastUses[$0.id.index] == step }) {
      pool.giveBack(scratch.remove(at: index).framebuffer)
    }
  }
}
