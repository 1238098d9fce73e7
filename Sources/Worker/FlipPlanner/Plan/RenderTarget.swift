/// Names one of a plan's targets.
package struct TargetID: Hashable {
  package let index: Int
}

/// Pixels that passes draw into, and that later steps read.
package struct RenderTarget {
  package enum Kind: Hashable {
    /// Holds the frame, or one row of its tiles, until that is read back.
    case frame
    /// Keeps its pixels for the next plan of the same surface, as long as every plan has one.
    case backdrop
    /// Lives from its first use to its last.
    case scratch
    /// A scratch target with 16 bits a channel, for sums that must not be rounded to bytes.
    case deep
  }

  package let kind: Kind
  package let size: SIMD2<Int>
  /// The pixel of the screen that lies at its top left.
  package var corner = SIMD2<Int>.zero

  /// A scratch target with room for `area`.
  ///
  /// Its size decides how texture coordinates round, and so the frame's bytes. That is why it follows from the area
  /// alone, and not from which targets happen to be free.
  static func scratch(holding area: PixelRect, kind: Kind = .scratch) -> RenderTarget {
    let step = Tuning.scratchStep
    let size = (area.size &+ step &- 1) / step &* step
    return RenderTarget(kind: kind, size: Llvmpipe.textureSize(holding: size), corner: area.corner)
  }
}

/// What passes have painted into a target, as a source for later ones.
struct Painting: Hashable {
  let target: TargetID
  /// The target's size.
  let textureSize: SIMD2<Int>
  /// The source's pixel that lies at the target's top left.
  let corner: SIMD2<Int>
}

extension FramePlan {
  func painting(in target: TargetID) -> Painting {
    Painting(target: target, textureSize: self[target].size, corner: self[target].corner)
  }
}
