import FlipScene

/// A frame as a list of drawings in pixels, from the bottom up.
///
/// It stands between the posed layers and the plan. It is cheap to make and can be compared with the last frame's,
/// which is how `FramePlanner` finds what has changed before anything is painted.
package struct DisplayList {
  var group: Group

  /// Lays out a frame of `size` pixels over `matte`. Throws `TooManyCuts`, and whatever `assets` throws.
  package init(_ frame: PosedFrame, size: SIMD2<Int>, matte: Color?, assets: any AssetLibrary, limits: Limits) throws {
    let area = PixelRect(size: size)
    let toPoints = ScreenToLayer.scale(SIMD2(repeating: 1 / frame.pixelRatio))
    let stage = Stage(
      assets: assets, kept: KeptPictureBudget(for: area, painter: assets.painter), mostCuts: limits.count(.spaceCuts),
      pixelRatio: frame.pixelRatio, clip: area, toLocal: toPoints)
    let drawings = try stage.drawings(of: frame.nodes)
    let under = matte?.premultiplied ?? .zero
    let showsMatte = under.alpha > 0 && frame.background.alpha < 1
    // A matte lies under the finished frame, so no layer blends with it or blurs it.
    if showsMatte, drawings.contains(where: \.mixes) || drawings.readsBeneath {
      let whole = Group(base: frame.background, drawings: drawings, hidesBeneath: true)
      group = Group(base: under, drawings: [whole.drawing(in: area)])
    } else {
      group = Group(base: frame.background + under * (1 - frame.background.alpha), drawings: drawings)
    }
  }
}
