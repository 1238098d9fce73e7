/// A layer's effects, thickness and gloss over time.
final class LooksTimeline: Sendable {
  private static let defaultEdgeColor = Color(red: 229 / 255, green: 229 / 255, blue: 229 / 255)

  private let motion: Motion
  let filter: ObjectTimeline<LayerFilter>?
  let foil: ObjectTimeline<Foil>?
  private let foilMask: Timeline.Setting.Image?
  private let mask: LayerTimeline?
  private let blend: BlendMode
  private let edgeColor: SIMD4<Double>

  /// Nil for a layer that has none of them at any time. `asParent` gives the layer as its mask sees it at a time.
  init?(
    _ layer: Layer, _ motion: Motion, _ schedule: [ScheduledAnimation], _ setting: Timeline.Setting,
    asParent: (Double) -> Parent
  ) {
    let filter = ObjectTimeline(layer.filter, schedule) { $0.filter }
    let foil = ObjectTimeline(layer.foil, schedule) { $0.foil }
    let hasNumbers = motion.uses(.backdropBlur) || motion.uses(.thickness) || motion.uses(.gloss)
    guard hasNumbers || filter != nil || foil != nil || layer.mask != nil || layer.blend != .normal else { return nil }
    self.motion = motion
    self.filter = filter
    self.foil = foil
    foilMask = layer.foil?.maskAsset.flatMap(setting.image)
    mask = layer.mask.map { LayerTimeline($0, in: nil, setting.at("/mask"), parent: asParent) }
    blend = layer.blend
    edgeColor = (layer.edgeColor ?? Self.defaultEdgeColor).premultiplied
  }

  /// `parent` is the layer as its sublayers see it. `thickness` is what a transition leaves of the layer's own.
  func pose(at time: Double, as parent: Parent, thickness: Double) -> PosedLooks {
    PosedLooks(
      filter: filter.flatMap { PosedFilter($0.value(at: time)) }, mask: mask.map { [$0].pose(at: time, in: parent) },
      blend: blend, backdropBlur: motion.value(of: .backdropBlur, at: time).x, thickness: thickness,
      edgeColor: edgeColor, gloss: motion.value(of: .gloss, at: time).x, foil: poseFoil(at: time, on: parent.size))
  }

  private func poseFoil(at time: Double, on size: SIMD2<Double>) -> PosedFoil? {
    guard let foil = foil?.value(at: time), foil.amount > 0 else { return nil }
    let mask = foilMask.map { image in
      let whole = Rect(origin: .zero, size: image.size)
      return PosedImage(asset: image.asset, region: whole, source: whole, destination: Rect(origin: .zero, size: size))
    }
    return PosedFoil(amount: foil.amount, colors: foil.colors, mask: mask)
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
