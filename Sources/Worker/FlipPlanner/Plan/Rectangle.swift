/// A rectangle of whole pixels, with a place in the pass's texture at each corner.
///
/// A place is in homogeneous coordinates, which change evenly across the rectangle even in perspective: it is the first
/// two divided by the third. The linear rasterizer reads only the first two.
package struct Rectangle {
  package let area: PixelRect
  package let atTopLeft: SIMD3<Float>
  package let atTopRight: SIMD3<Float>
  package let atBottomLeft: SIMD3<Float>
  /// From one sample to the next in texture coordinates, for a program that averages several.
  package var tapStep = SIMD2<Float>.zero

  package var atBottomRight: SIMD3<Float> { atTopRight + (atBottomLeft - atTopLeft) }

  /// For a program that needs no places.
  init(_ area: PixelRect) {
    self.area = area
    atTopLeft = .zero
    atTopRight = .zero
    atBottomLeft = .zero
  }

  /// The place is `start` at the top left, and changes by `across` and `down` over the whole rectangle.
  init(_ area: PixelRect, start: SIMD3<Double>, across: SIMD3<Double>, down: SIMD3<Double>) {
    self.area = area
    atTopLeft = Llvmpipe.snapped(start)
    atTopRight = atTopLeft + Llvmpipe.snapped(across)
    atBottomLeft = atTopLeft + Llvmpipe.snapped(down)
  }
}
