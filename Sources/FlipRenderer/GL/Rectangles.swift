/// Rectangles of whole pixels, as the pairs of triangles that llvmpipe knows for rectangles.
struct Rectangles {
  private(set) var vertices: [SIMD4<Float>] = []

  var isEmpty: Bool { vertices.isEmpty }

  mutating func removeAll() { vertices.removeAll(keepingCapacity: true) }

  /// Adds a rectangle with a value that is `start` at its top left, and changes by `across` and `down` over it.
  mutating func add(
    _ area: PixelRect, start: SIMD2<Double> = .zero, across: SIMD2<Double> = .zero, down: SIMD2<Double> = .zero
  ) {
    // llvmpipe wants the values exactly affine in floats. Sums of multiples of 2⁻²¹ are exact up to 8.
    func snap(_ value: SIMD2<Double>) -> SIMD2<Float> {
      SIMD2(Float((value.x * 0x1p21).rounded(.down)), Float((value.y * 0x1p21).rounded(.down))) * 0x1p-21
    }
    let first = snap(start + 0x1p-22)
    let (right, lower) = (first + snap(across + 0x1p-22), first + snap(down + 0x1p-22))
    let last = right + (lower - first)
    let (x0, x1, y0, y1) = (Float(area.left), Float(area.right), Float(area.top), Float(area.bottom))
    let (topRight, bottomLeft) = (SIMD4(x1, y0, right.x, right.y), SIMD4(x0, y1, lower.x, lower.y))
    vertices.append(SIMD4(x0, y0, first.x, first.y))
    vertices.append(topRight)
    vertices.append(bottomLeft)
    vertices.append(bottomLeft)
    vertices.append(topRight)
    vertices.append(SIMD4(x1, y1, last.x, last.y))
  }
}
