/// A layer's effects, thickness and gloss over time.
final class LooksTimeline: Sendable {
  private static let defaultEdgeColor = Color(red: 229 / 255, green: 229 / 255, blue: 229 / 255)

  private let motion: Motion
  private let filter: ObjectTimeline<LayerFilter>?
  private let mask: LayerTimeline?
  private let blend: BlendMode
  private let edgeColor: SIMD4<Double>

  /// Nil for a layer that has none of them at any time. `size` gives the layer's size at a time.
  init?(
    _ layer: Layer, _ motion: Motion, _ schedule: [ScheduledAnimation], _ setting: Timeline.Setting,
    size: (Double) -> SIMD2<Double>
  ) {
    let filter = ObjectTimeline(layer.filter, schedule) { $0.filter }
    let hasNumbers = motion.uses(.backdropBlur) || motion.uses(.thickness) || motion.uses(.gloss)
    guard hasNumbers || filter != nil || layer.mask != nil || layer.blend != .normal else { return nil }
    self.motion = motion
    self.filter = filter
    mask = layer.mask.map { LayerTimeline($0, in: nil, setting, parentSize: size) }
    blend = layer.blend
    edgeColor = (layer.edgeColor ?? Self.defaultEdgeColor).premultiplied
  }

  func thickness(at time: Double) -> Double { motion.value(of: .thickness, at: time).x }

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
