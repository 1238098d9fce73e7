/// One program, run over some rectangles of one target.
///
/// A group, a transition's face and a card's scanlines are all passes into a scratch target that a later pass reads.
package struct Pass {
  /// A texture that the program reads.
  package struct Input {
    package enum Origin {
      case picture(PictureTexture)
      case target(TargetID)
    }

    package let texture: Origin
    /// Whether texels are taken as they are, and not mixed with their neighbours.
    package var isNearest = false
    /// The shader's name for it. A program with one input needs none.
    package var sampler: String?
  }

  package let target: TargetID
  package var inputs: [Input] = []
  package let program: any Program
  package let blend: Blend
  package let rectangles: [Rectangle]
  /// Set to have about this many rows rasterized before the next are begun. The rectangles then run from top to bottom.
  ///
  /// llvmpipe otherwise goes tile by tile, and the processor fetches ahead along only a few long rows at a time.
  package var bandHeight: Int?

  /// The rectangles, band by band.
  package var bands: [ArraySlice<Rectangle>] {
    guard let bandHeight else { return [rectangles[...]] }
    var bands: [ArraySlice<Rectangle>] = []
    var rest = rectangles[...]
    while let first = rest.first {
      let band = rest.prefix { $0.area.top < first.area.top + bandHeight }
      bands.append(band)
      rest = rest.dropFirst(band.count)
    }
    return bands
  }
}
