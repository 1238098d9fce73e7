/// How a drawing is turned into passes. Each case has a file of its own, and the cheapest that fits is chosen.
///
/// The strategy follows from the drawing and the canvas's size alone, and never from earlier frames. Strategies round
/// differently, so a frame's bytes would otherwise depend on which worker drew it.
enum PaintStrategy {
  /// By the drawing's own shader.
  case shader(any Effect)
  /// Painted offscreen, and then copied.
  case group(Group, Fill)
  /// Pixel for pixel, or in one colour.
  case copy(Sampling, Fill)
  /// As upright lines of pixels, which are then copied.
  case scanlines(Scanlines, Fill)
  /// As rectangles that each resample the source.
  case mosaic(Sampling, Fill)

  init(_ placed: CanvasDrawing) {
    switch placed.drawing.kind {
    case .effect(let effect): self = .shader(effect)
    case .fill(let fill):
      if case .group(let group) = fill.source {
        self = .group(group, fill)
        return
      }
      let sampling = Sampling(fill.source, in: placed.drawing.shape)
      if sampling.isCopy {
        self = .copy(sampling, fill)
      } else if let scanlines = Scanlines(of: placed.drawing.shape, sampling, within: placed.bounds) {
        self = .scanlines(scanlines, fill)
      } else {
        self = .mosaic(sampling, fill)
      }
    }
  }
}

extension FramePlan {
  /// Adds the steps that paint one drawing.
  mutating func paint(_ placed: CanvasDrawing) {
    switch PaintStrategy(placed) {
    case .shader(let effect): effect.paint(placed, into: &self)
    case .group(let group, let fill): paint(group, as: fill, of: placed)
    case .copy(let sampling, let fill): copy(sampling, as: fill, of: placed)
    case .scanlines(let scanlines, let fill): paint(scanlines, as: fill, of: placed)
    case .mosaic(let sampling, let fill): paintMosaic(of: sampling, as: fill, of: placed)
    }
  }
}
