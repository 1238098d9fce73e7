/// The outside of a curve, as the inside knows it. Both end in the same smooth edge at a fold, so the inside has to leave
/// out what the outside hides there. Otherwise that edge would count twice.
struct FoldCover: Hashable {
  /// A face that may have clear parts, whose alpha the shader looks up.
  struct Sheer: Hashable {
    let picture: PictureReference
    /// From the inside's points, measured from its picture's centre. It only scales, mirrors and shifts.
    let toPicture: LayerToSource
    let share: Double

    var texture: SampledTexture {
      SampledTexture(PictureTexture(whole: picture.picture, longestSide: Tuning.longestFoldCover))
    }
  }

  /// How much of the outside is known to be opaque.
  private(set) var opaqueShare = 0.0
  private(set) var sheer: Sheer?

  /// Takes in one face of the outside, unless its outline differs from that of the inside.
  mutating func add(_ outside: BentStrip, share: Double, over inside: BentStrip) {
    let face = outside.face
    let mismatch = (face.rect.size - inside.face.rect.size).length + abs(face.radius - inside.face.radius)
    guard mismatch < SIMD2.boundarySlack, let toSheet = inside.toFace.inverse else { return }
    guard !face.picture.picture.isOpaque else {
      opaqueShare += share
      return
    }
    // While two such faces dissolve, the one that shows more stands for both.
    let total = share + (sheer?.share ?? 0)
    let own = Sheer(picture: face.picture, toPicture: face.toPicture * outside.toFace * toSheet, share: share)
    let stronger = sheer.flatMap { $0.share > share ? $0 : nil } ?? own
    sheer = Sheer(picture: stronger.picture, toPicture: stronger.toPicture, share: total)
  }
}
