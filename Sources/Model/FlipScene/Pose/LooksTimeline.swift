/// A layer's effects, thickness and gloss over time.
final class LooksTimeline: Sendable {
  private static let defaultEdgeColor = Color(red: 229 / 255, green: 229 / 255, blue: 229 / 255)

  private let motion: Motion
  private let filter: ObjectTimeline<LayerFilter>?
  private let mask: LayerTimeline?
  private let blend: BlendMode
  private let edgeColor: SIMD4<Double>

  /// Nil for a layer that has none of them at any time. `asParent` gives the layer as its mask sees it at a time.
  init?(
    _ layer: Layer, _ motion: Motion, _ schedule: [ScheduledAnimation], _ setting: Timeline.Setting,
    asParent: (Double) -> Parent
  ) {
    let filter = ObjectTimeline(layer.filter, schedule) { $0.filter }
    let hasNumbers = motion.uses(.backdropBlur) || motion.uses(.thickness) || motion.uses(.gloss)
    guard hasNumbers || filter != nil || layer.mask != nil || layer.blend != .normal else { return nil }
    self.motion = motion
    self.filter = filter
    mask = layer.mask.map { LayerTimeline($0, in: nil, setting, parent: asParent) }
    blend = layer.blend
    edgeColor = (layer.edgeColor ?? Self.defaultEdgeColor).premultiplied
  }

  /// `parent` is the layer as its sublayers see it. `thickness` is what a transition leaves of the layer's own.
  func pose(at time: Double, as parent: Parent, thickness: Double) -> PosedLooks {
    PosedLooks(
      filter: filter.flatMap { PosedFilter($0.value(at: time)) }, mask: mask.map { [$0].pose(at: time, in: parent) },
      blend: blend, backdropBlur: motion.value(of: .backdropBlur, at: time).x, thickness: thickness,
      edgeColor: edgeColor, gloss: motion.value(of: .gloss, at: time).x)
  }
}

extension PosedFilter {
  /// Nil for a filter that changes nothing.
  fileprivate init?(_ filter: LayerFilter) {
    if filter == LayerFilter(isOpaque: filter.isOpaque) { return nil }
    self.init(
      blur: filter.blur, brightness: filter.brightness, contrast: filter.contrast, saturation: filter.saturation,
      isOpaque: filter.isOpaque)
  }
}
