import FlipScene

extension RenderPlan {
  /// A GIF's `lossy` when the job gives none. The encoder uses it, and the search for `maxBytes` starts from it.
  package static let usualLossy = 30
}
