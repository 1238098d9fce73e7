import CMedia
import FlipPixels
import FlipScene

/// Draws a placed text with cairo: its outline, its glyphs, and the plate under both.
struct TextPainter {
  /// The slant of an italic that the font lacks, as fontconfig's own rules have it.
  private static let slant = 0.2
  /// How far a wide outline's curves may stray, as a share of its width. Cairo's time grows with their precision.
  private static let outlineTolerance = 1e-3
  /// A glyph that is a bitmap gets its outline from copies of it around its place, which are so many ems apart.
  private static let stampGap = 0.03
  /// The copies are further apart where they would otherwise paint more pixels than this, or be more than this many.
  private static let mostStampedPixels = 1e8
  private static let mostStamps = 500.0

  private let cairo: OpaquePointer?
  private let text: StyledText
  /// The point of the layout at the bitmap's top left, in ems.
  private let origin: SIMD2<Double>
  private let pixelsPerEm: Double
  private let bitmapSize: SIMD2<Double>

  /// The face's point `corner` is the bitmap's top left, and a pixel is `pixelSize` points wide.
  /// `ink` says what of the text to draw.
  static func paint(
    _ ink: TextInk, of placed: PlacedText, into bitmap: Bitmap, from corner: SIMD2<Double>, pixelSize: Double
  ) {
    let text = placed.layout.text
    let pixelsPerEm = placed.fontSize / pixelSize
    let origin = (corner - placed.origin) / placed.fontSize
    let bitmapSize = SIMD2(Double(bitmap.width), Double(bitmap.height))
    // The margin of an em is for colour glyphs, whose ink Pango knows only roughly.
    let shown = Rect(origin: origin, size: bitmapSize / pixelsPerEm)
      .widened(by: SIMD2(repeating: 1 + text.outlineWidth))
    let runs = ink.runs.filter { all($0.ink.end .>= shown.origin) && all($0.ink.origin .<= shown.end) }
    bitmap.drawWithCairo { cairo in
      let painter = TextPainter(
        cairo: cairo, text: text, origin: origin, pixelsPerEm: pixelsPerEm, bitmapSize: bitmapSize)
      painter.keepingState {
        cairo_scale(cairo, pixelsPerEm / LineBlock.em, pixelsPerEm / LineBlock.em)
        if let outline = placed.text.outline, text.outlineWidth > 0 {
          // From here on paint replaces what is there. So a translucent outline is even where it overlaps itself, and
          // does not show through translucent letters.
          cairo_set_operator(cairo, CAIRO_OPERATOR_SOURCE)
          painter.keepingState { painter.outline(runs, in: outline.color) }
        }
        runs.forEach(painter.fill)
      }
      if let box = placed.text.box, let plate = ink.plate {
        let pixels = Rect(origin: (plate.origin - corner) / pixelSize, size: plate.size / pixelSize)
        painter.underlay(pixels, radius: box.cornerRadius / pixelSize, in: box.color)
      }
    }
  }

  private func keepingState(_ body: () -> Void) {
    cairo_save(cairo)
    body()
    cairo_restore(cairo)
  }

  private func use(_ color: Color) { cairo_set_source_rgba(cairo, color.red, color.green, color.blue, color.alpha) }

  /// In cairo's units, given a point of the layout.
  private func place(of point: SIMD2<Double>) -> SIMD2<Double> { (point - origin) * LineBlock.em }

  private func fill(_ run: LineBlock.Run) {
    use(text.stretches[run.stretch].style.color)
    // Cairo would put each glyph on a whole pixel, so paths are filled. Emoji have none.
    if flipd_is_color_font(run.font) {
      showBitmaps(of: run)
    } else {
      trace(run)
      cairo_fill(cairo)
    }
  }

  private func showBitmaps(of run: LineBlock.Run) {
    let start = place(of: run.origin)
    keepingState {
      cairo_set_operator(cairo, CAIRO_OPERATOR_OVER)
      cairo_move_to(cairo, start.x, start.y)
      run.withGlyphs { pango_cairo_show_glyph_string(cairo, run.font, $0) }
    }
  }

  /// Adds a run's glyphs to the path.
  private func trace(_ run: LineBlock.Run) {
    let start = place(of: run.origin)
    keepingState {
      // Most systems' rules for fontconfig slant an upright font, and then call it oblique.
      if text.stretches[run.stretch].style.isItalic, flipd_is_upright_font(run.font),
        !SlantAxes(of: run.font).areInUse
      {
        var shear = cairo_matrix_t(xx: 1, yx: 0, xy: -Self.slant, yy: 1, x0: Self.slant * start.y, y0: 0)
        cairo_transform(cairo, &shear)
      }
      cairo_move_to(cairo, start.x, start.y)
      run.withGlyphs { pango_cairo_glyph_string_path(cairo, run.font, $0) }
    }
  }

  /// Strokes the glyphs' edges to both sides. The glyphs then replace the inner half.
  private func outline(_ runs: [LineBlock.Run], in color: Color) {
    use(color)
    cairo_set_line_width(cairo, 2 * text.outlineWidth * LineBlock.em)
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND)
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND)
    cairo_set_tolerance(cairo, max(cairo_get_tolerance(cairo), text.outlineWidth * pixelsPerEm * Self.outlineTolerance))
    let offsets = stampOffsets(for: runs.filter { flipd_is_color_font($0.font) })
    for run in runs {
      if flipd_is_color_font(run.font) {
        keepingState { stampOutline(of: run, at: offsets) }
      } else {
        trace(run)
        flattenPath()
        cairo_stroke(cairo)
      }
    }
  }

  /// Cairo leaves holes where it strokes a curve that is tighter than its pen, as around a dot. Straight pieces have none.
  private func flattenPath() {
    let path = cairo_copy_path_flat(cairo)
    defer { cairo_path_destroy(path) }
    cairo_new_path(cairo)
    cairo_append_path(cairo, path)
  }

  /// Around a run of bitmaps and its outline, in ems.
  private func reach(of run: LineBlock.Run) -> Rect {
    let inkSlack = 0.25
    return run.ink.widened(by: SIMD2(repeating: text.outlineWidth + inkSlack))
  }

  private func stampOutline(of run: LineBlock.Run, at offsets: [SIMD2<Double>]) {
    let reach = reach(of: run)
    let corner = place(of: reach.origin)
    cairo_new_path(cairo)
    cairo_rectangle(cairo, corner.x, corner.y, reach.size.x * LineBlock.em, reach.size.y * LineBlock.em)
    cairo_clip(cairo)
    cairo_push_group_with_content(cairo, CAIRO_CONTENT_ALPHA)
    use(.black)
    showBitmaps(of: run)
    let shape = cairo_pop_group(cairo)
    defer { cairo_pattern_destroy(shape) }
    for offset in offsets {
      keepingState {
        cairo_translate(cairo, offset.x, offset.y)
        cairo_mask(cairo, shape)
      }
    }
  }

  /// Points on rings that fill a disc as wide as the outline, in cairo's units.
  private func stampOffsets(for runs: [LineBlock.Run]) -> [SIMD2<Double>] {
    guard !runs.isEmpty else { return [] }
    let areas = runs.map { pointwiseMin(reach(of: $0).size * pixelsPerEm, bitmapSize) }
    let pixels = areas.reduce(1) { $0 + $1.x * $1.y }
    let affordable = min(Self.mostStampedPixels / pixels, Self.mostStamps)
    let gap = max(Self.stampGap, 1 / pixelsPerEm, text.outlineWidth * (Double.pi / affordable).squareRoot())
    let leastOnRing = 8
    return stride(from: text.outlineWidth, to: 0, by: -gap).flatMap { radius in
      let count = max(Int(2 * Double.pi * radius / gap), leastOnRing)
      let angles = (0..<count).map { 2 * Double.pi * Double($0) / Double(count) }
      return angles.map { SIMD2(cos($0), sin($0)) * (radius * LineBlock.em) }
    }
  }

  /// Fills a rounded rectangle, in pixels, under all that has been drawn.
  private func underlay(_ rect: Rect, radius: Double, in color: Color) {
    let radius = min(radius, rect.size.min() / 2)
    let inner = rect.widened(by: SIMD2(repeating: -radius))
    let centres = [inner.end, [inner.origin.x, inner.end.y], inner.origin, [inner.end.x, inner.origin.y]]
    let quarterTurn = Double.pi / 2
    cairo_new_path(cairo)
    for (index, centre) in centres.enumerated() {
      cairo_arc(cairo, centre.x, centre.y, radius, Double(index) * quarterTurn, Double(index + 1) * quarterTurn)
    }
    cairo_set_operator(cairo, CAIRO_OPERATOR_DEST_OVER)
    use(color)
    cairo_fill(cairo)
  }
}
