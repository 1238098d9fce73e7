import CMedia
import FlipPixels
import FlipScene

/// A text broken into lines by Pango. Its lengths are in ems, so one layout serves every size.
final class TextLayout {
  /// The size at which Pango sets the text, large enough that its rounding does not show.
  private static let em = 64.0
  private static let unit = em * 1024

  private let layout: OpaquePointer?
  private let bytes: [UInt8]

  init(_ string: String, family: String, weight: Int, in book: FontBook) {
    layout = pango_layout_new(book.context)
    bytes = string.utf8.filter { $0 != 0 }
    let font = pango_font_description_new()
    defer { pango_font_description_free(font) }
    pango_font_description_set_family(font, book.ownFamily ?? family)
    pango_font_description_set_weight(font, PangoWeight(UInt32(min(max(weight, 100), 1000))))
    pango_font_description_set_absolute_size(font, Self.unit)
    pango_layout_set_font_description(layout, font)
    pango_layout_set_text(layout, String(decoding: bytes, as: UTF8.self), -1)
  }

  deinit { g_object_unref(UnsafeMutableRawPointer(layout)) }

  /// Wraps the text, and returns the size of its lines together.
  @discardableResult
  func wrap(to width: Double, breakingWords: Bool) -> SIMD2<Double> {
    pango_layout_set_wrap(layout, breakingWords ? PANGO_WRAP_WORD_CHAR : PANGO_WRAP_WORD)
    pango_layout_set_width(layout, Int32(min(max(width * Self.unit, 1), 1e9)))
    var lines = PangoRectangle()
    pango_layout_get_extents(layout, nil, &lines)
    return Self.rect(lines).size
  }

  private static func rect(_ r: PangoRectangle) -> Rect {
    Rect(Double(r.x) / unit, Double(r.y) / unit, Double(r.width) / unit, Double(r.height) / unit)
  }

  private struct Run {
    var item: UnsafeMutablePointer<PangoGlyphItem>
    /// The start of its baseline.
    var origin: SIMD2<Double>
    var ink: Rect
  }

  /// Pango would swap left and right for a right-to-left paragraph, so the lines are placed here.
  private func runs(align: Text.Alignment, width: Double) -> [Run] {
    let iterator = pango_layout_get_iter(layout)
    defer { pango_layout_iter_free(iterator) }
    var runs: [Run] = []
    repeat {
      guard let item = pango_layout_iter_get_run_readonly(iterator) else { continue }
      var (line, ink, box) = (PangoRectangle(), PangoRectangle(), PangoRectangle())
      pango_layout_iter_get_line_extents(iterator, nil, &line)
      pango_layout_iter_get_run_extents(iterator, &ink, &box)
      let slack = width - Self.rect(line).size.x
      let shift = (align == .left ? 0 : align == .center ? slack / 2 : slack) - Self.rect(line).origin.x
      let baseline = Double(pango_layout_iter_get_baseline(iterator)) / Self.unit
      let placed = Rect(origin: Self.rect(ink).origin + [shift, 0], size: Self.rect(ink).size)
      runs.append(Run(item: item, origin: [Self.rect(box).origin.x + shift, baseline], ink: placed))
    } while pango_layout_iter_next_run(iterator) != 0
    return runs
  }

  /// Nil when nothing is drawn.
  func ink(align: Text.Alignment, width: Double) -> Rect? {
    let inks = runs(align: align, width: width).map(\.ink).filter { $0.size.min() > 0 }
    guard let first = inks.first else { return nil }
    let start = inks.reduce(first.origin) { pointwiseMin($0, $1.origin) }
    return Rect(origin: start, size: inks.reduce(first.end) { pointwiseMax($0, $1.end) } - start)
  }

  var missingCharacters: [Unicode.Scalar] {
    runs(align: .left, width: 0).flatMap { run in
      let glyphs = run.item.pointee.glyphs.pointee
      return UnsafeBufferPointer(start: glyphs.glyphs, count: Int(glyphs.num_glyphs))
        .filter { flipd_is_unknown_glyph($0.glyph) != 0 }.compactMap { Unicode.Scalar($0.glyph & 0x0fff_ffff) }
    }
  }

  /// Draws with `scale` pixels to the em, so that the layout's point `origin` is the bitmap's top left.
  func draw(_ text: Text, width: Double, into bitmap: Bitmap, from origin: SIMD2<Double>, scale: Double) {
    bitmap.clear()
    let surface = cairo_image_surface_create_for_data(
      bitmap.storage, CAIRO_FORMAT_ARGB32, Int32(bitmap.width), Int32(bitmap.height), Int32(bitmap.width * 4))
    let cairo = cairo_create(surface)
    defer {
      cairo_destroy(cairo)
      cairo_surface_destroy(surface)
    }
    cairo_scale(cairo, scale / Self.em, scale / Self.em)
    cairo_set_source_rgba(cairo, text.color.red, text.color.green, text.color.blue, text.color.alpha)
    for run in runs(align: text.align, width: width) {
      let (font, glyphs) = (run.item.pointee.item.pointee.analysis.font, run.item.pointee.glyphs)
      cairo_move_to(cairo, (run.origin.x - origin.x) * Self.em, (run.origin.y - origin.y) * Self.em)
      // Cairo would put each glyph on a whole pixel, so outlines are filled. Emoji have none.
      if flipd_is_color_font(font) != 0 {
        pango_cairo_show_glyph_string(cairo, font, glyphs)
      } else {
        pango_cairo_glyph_string_path(cairo, font, glyphs)
        cairo_fill(cairo)
      }
    }
    cairo_surface_flush(surface)
  }
}
