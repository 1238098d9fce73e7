import CMedia

/// Finds a photo's subject by libvips's measure of what draws the eye: edges, skin and strong colour.
package enum SubjectFinder {
  /// libvips scores a grid of so many cells a side.
  private static let cells = 32.0
  /// The picture is squeezed into a square of this side.
  private static let side = 128
  package static let leastPixels = Double(side * side)
  /// The width of the soft border around that square, and its σ.
  private static let border = 12

  /// The point of the highest score, in 0…1 of the upright picture.
  package static func subject(of picture: SmallCopy) throws -> SIMD2<Double> {
    let square = try picture.colours(side: side)
    let field = try bordered(square)
    // libvips 8.13 tells only where it would crop. A strip one pixel wide lies right on the point, and its length makes
    // libvips weigh areas as large as a face, and not a glint.
    let column = try crop(field, to: [1, field.height]).number("xoffset") ?? 0
    let row = try crop(field, to: [field.width, 1]).number("yoffset") ?? 0
    let halfCell = Double(field.width) / cells / 2
    let point = (halfCell - SIMD2(column, row) - Double(border)) / Double(side)
    return point.clamped(lowerBound: .zero, upperBound: .one)
  }

  /// libvips counts the outermost cells many times over, so a glint at the edge would score higher than a face. This
  /// adds a blurred border, which then makes up those cells.
  private static func bordered(_ square: Raster) throws -> Raster {
    let outer = "\(side + 2 * border)"
    let placing = ["x": "\(border)", "y": "\(border)", "width": outer, "height": outer, "extend": "copy"]
    let soft = try square.applying("gaussblur", ["sigma": "\(border)"]).applying("embed", placing)
    let offset = Raster.Argument.text("\(border)")
    return try Raster.run("insert", ["main": .object(soft), "sub": .object(square), "x": offset, "y": offset])
      .inMemory()
  }

  private static func crop(_ image: Raster, to size: SIMD2<Int>) throws -> Raster {
    try Raster.run(
      "smartcrop",
      [
        "input": .object(image), "width": .text("\(size.x)"), "height": .text("\(size.y)"),
        "interesting": .text("attention"),
      ])
  }
}
