import CMedia

/// Works out the size that an SVG gives itself, in CSS pixels.
enum SVGSize {
  static let pixelsPerInch = 96.0
  private static let pixelsPerEm = 16.0
  private static let centimetresPerInch = 2.54
  private static let millimetresPerInch = 25.4
  private static let pointsPerInch = 72.0
  private static let picasPerInch = 6.0
  /// A length this near to a whole number of pixels is that number: 25.4 mm is 96 pixels, whatever rounding says.
  private static let roundingError = 1e-3

  /// The width and height, or else what the viewBox says of them, or else the reach of what is drawn.
  static func of(_ handle: GLibObject) -> SIMD2<Double> {
    var hasWidth: gboolean = 0
    var hasHeight: gboolean = 0
    var givenWidth = RsvgLength()
    var givenHeight = RsvgLength()
    rsvg_handle_get_intrinsic_dimensions(handle.typed(), &hasWidth, &givenWidth, &hasHeight, &givenHeight, nil, nil)
    let width = hasWidth == 0 ? nil : pixels(givenWidth)
    let height = hasHeight == 0 ? nil : pixels(givenHeight)
    if let width, let height { return [width, height] }
    if let box = viewBox(of: handle) {
      let boxSize = SIMD2(box.width, box.height)
      if let width { return boxSize * (width / box.width) }
      if let height { return boxSize * (height / box.height) }
      return boxSize
    }
    var ink = RsvgRectangle()
    // As a layer, since the geometry of an element is moved to the origin. A percentage is of this one pixel.
    var viewport = RsvgRectangle(x: 0, y: 0, width: 1, height: 1)
    rsvg_handle_get_geometry_for_layer(handle.typed(), nil, &viewport, &ink, nil, nil)
    // Ink before the origin takes nothing off the size. A shape that is centred on a percentage starts there.
    let reach = pointwiseMax(SIMD2(ink.x, ink.y), .zero) + SIMD2(ink.width, ink.height)
    return [width ?? reach.x, height ?? reach.y]
  }

  static func viewBox(of handle: GLibObject) -> RsvgRectangle? {
    var hasBox: gboolean = 0
    var box = RsvgRectangle()
    rsvg_handle_get_intrinsic_dimensions(handle.typed(), nil, nil, nil, nil, &hasBox, &box)
    return hasBox == 0 ? nil : box
  }

  /// Nil for a percentage.
  private static func pixels(_ length: RsvgLength) -> Double? {
    let unit: Double
    switch length.unit {
    case RSVG_UNIT_PX: unit = 1
    case RSVG_UNIT_EM: unit = pixelsPerEm
    case RSVG_UNIT_EX: unit = pixelsPerEm / 2
    case RSVG_UNIT_IN: unit = pixelsPerInch
    case RSVG_UNIT_CM: unit = pixelsPerInch / centimetresPerInch
    case RSVG_UNIT_MM: unit = pixelsPerInch / millimetresPerInch
    case RSVG_UNIT_PT: unit = pixelsPerInch / pointsPerInch
    case RSVG_UNIT_PC: unit = pixelsPerInch / picasPerInch
    default: return nil
    }
    let pixels = length.length * unit
    let isWhole = pixels >= 1 && abs(pixels - pixels.rounded()) < roundingError
    return isWhole ? pixels.rounded() : pixels
  }
}
