import FlipPixels
import FlipRenderer
import FlipScene

/// The last two surfaces that a worker drew on. With two, a single frame that interrupts a long job does not make that
/// job allocate and paint its surface anew.
struct RecentSurfaces {
  /// A surface with more pixels is dropped as soon as another is used.
  private static let mostKeptPixels = 3840 * 2160

  /// Newest first, each with the number of the job whose last frame it holds.
  private var recent: [(surface: Surface, job: Int)] = []

  var isEmpty: Bool { recent.isEmpty }

  /// A surface for a job's frames. It may reuse the memory of another job's, but never its pixels.
  mutating func take(for plan: RenderPlan, of job: Int) -> Surface {
    let place = recent.firstIndex { $0.surface.frame.suits(plan) }
    let known = place.map { recent.remove(at: $0) }
    if known?.job != job { known?.surface.invalidate() }
    // The old ones go before a new one is made, to keep the peak of memory low.
    recent = recent.prefix(1).filter { $0.surface.frame.width * $0.surface.frame.height <= Self.mostKeptPixels }
    let surface = known?.surface ?? Surface(PackedFrame(for: plan))
    recent.insert((surface, job), at: 0)
    return surface
  }
}

extension PackedFrame {
  convenience init(for plan: RenderPlan) {
    self.init(width: plan.width, height: plan.height, channels: plan.channels, header: plan.frameHeader)
  }

  fileprivate func suits(_ plan: RenderPlan) -> Bool {
    width == plan.width && height == plan.height && channels == plan.channels && header == plan.frameHeader
  }
}
