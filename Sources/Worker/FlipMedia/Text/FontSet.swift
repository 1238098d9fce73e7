import CMedia
import FlipProtocol
import Posix

/// The fonts that Pango may choose from for a text: the system's, and the text's own font files.
///
/// Each combination of files has a Fontconfig configuration of its own, so that one job's font is never a fallback in
/// another job. Pango's contexts are not thread-safe, so a set is used only on the worker's drawing thread.
final class FontSet {
  /// How Pango is asked for an italic.
  struct Italic {
    var style = PANGO_STYLE_ITALIC
    var variations: String?
  }

  /// Tells this set from others.
  let key: String
  let catalog: FontCatalog
  let context: OpaquePointer
  /// For text that is to run from right to left, whatever its first letter.
  let rightToLeftContext: OpaquePointer
  private let map: UnsafeMutablePointer<PangoFontMap>
  private let files: [FontFile]
  private static let mostAnswers = 256
  private let nearestFamilies = BoundedCache<String, String>(capacity: mostAnswers)
  private let installedLists = BoundedCache<String, String?>(capacity: mostAnswers)
  private let italics = BoundedCache<String, Italic>(capacity: mostAnswers)

  /// Throws a `Problem` if a file is no font. `FontStore` makes the sets, and keeps them. `start` is a time of day
  /// before the process loaded any font.
  init(adding files: [FontFile], loadedAfter start: Double) throws {
    key = files.map(\.stamp).joined(separator: "\n")
    self.files = files
    // With no files, it is the configuration that librsvg uses too.
    let config = files.isEmpty ? FcConfigReference(nil) : try Self.configuration(adding: files)
    catalog = try FontCatalog(config, loadedAfter: start)
    guard let map = pango_cairo_font_map_new() else { throw Problem(.internalError, "Pango did not start") }
    self.map = map
    if !files.isEmpty { flipd_set_font_config(map, config) }
    context = try Self.context(of: map)
    rightToLeftContext = try Self.context(of: map)
    // Pango's default is only a leaning, which a first letter overrules.
    pango_context_set_base_dir(context, PANGO_DIRECTION_LTR)
    pango_context_set_base_dir(rightToLeftContext, PANGO_DIRECTION_RTL)
  }

  private static func context(of map: UnsafeMutablePointer<PangoFontMap>) throws -> OpaquePointer {
    guard let context = pango_font_map_create_context(map) else { throw Problem(.internalError, "Pango did not start") }
    // With no hinting, a text has the same shape at every scale.
    let options = cairo_font_options_create()
    defer { cairo_font_options_destroy(options) }
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE)
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF)
    pango_cairo_context_set_font_options(context, options)
    pango_context_set_round_glyph_positions(context, 0)
    pango_context_set_language(context, pango_language_from_string("en"))
    return context
  }

  /// The family name that a set gives to its file with this index.
  static func family(ofFile index: Int) -> String { "flipd job font \(index)" }

  /// A configuration of its own, so that the fonts are never a fallback in another job.
  private static func configuration(adding files: [FontFile]) throws -> OpaquePointer {
    guard let config = FcInitLoadConfigAndFonts() else { throw Problem(.internalError, "fontconfig did not start") }
    // A file may hold several faces.
    var facesBefore = 0
    for (index, file) in files.enumerated() {
      guard FcConfigAppFontAddFile(config, file.copy.procPath) != 0,
        let faces = FcConfigGetFonts(config, FcSetApplication)?.pointee, faces.nfont > facesBefore
      else {
        FcConfigDestroy(config)
        throw Problem(.badInput, "is not a font file; use TrueType, OpenType, WOFF or WOFF2")
      }
      for face in facesBefore..<Int(faces.nfont) {
        FcPatternDel(faces.fonts[face], "family")
        FcPatternAddString(faces.fonts[face], "family", family(ofFile: index))
      }
      facesBefore = Int(faces.nfont)
    }
    return config
  }

  /// The names in a list as CSS writes it, without their quotes.
  static func names(in list: String) -> [String] {
    func isPadding(_ character: Character) -> Bool { character.isWhitespace || character == "\"" || character == "'" }
    let names = list.split(separator: ",").map { $0.drop(while: isPadding).reversed().drop(while: isPadding) }
    return names.filter { !$0.isEmpty }.map { String($0.reversed()) }
  }

  /// The families of a list that are installed or have a substitute, in the form that Pango takes. Nil if there are
  /// none.
  func installedFamilies(among list: String) -> String? {
    if let known = installedLists[list] { return known }
    let installed = Self.names(in: list).compactMap { name in
      if let generic = FontCatalog.generic(name) { return generic }
      return catalog.has(family: name) ? name : catalog.substitutes(for: name).first(where: catalog.has)
    }
    // An emoji font anywhere in a list would be given all digits and spaces too. Pango finds one for emoji by itself.
    let forLetters = installed.filter { !catalog.isEmoji(family: $0) }
    let found = forLetters.isEmpty ? installed : forLetters
    // Fontconfig prefers any named family to a generic one such as "serif", even one that comes earlier. So the family
    // for which the generic one stands is named too.
    let ordered = found.dropLast().flatMap { FontCatalog.generic($0) == nil ? [$0] : [nearestFamily(to: $0), $0] }
    let families = found.last.map { (ordered + [$0]).joined(separator: ",") }
    installedLists.keep(families, for: list)
    return families
  }

  /// The family in which English is set when a text asks for these.
  func nearestFamily(to families: String) -> String {
    if let known = nearestFamilies[families] { return known }
    guard let font = load(families) else { return families }
    defer { g_object_unref(font) }
    let found = pango_font_describe(font)
    defer { pango_font_description_free(found) }
    let family = pango_font_description_get_family(found).map { String(cString: $0) } ?? families
    nearestFamilies.keep(family, for: families)
    return family
  }

  /// Fontconfig knows nothing of a variable font's axes of slant, so those are set here.
  func italic(of families: String, weight: Int) -> Italic {
    let question = "\(weight) \(families)"
    if let known = italics[question] { return known }
    guard let font = load(families, weight: weight, style: PANGO_STYLE_ITALIC) else { return Italic() }
    defer { g_object_unref(font) }
    var italic = Italic(variations: SlantAxes(of: font).italicVariations(weight: weight))
    // Fontconfig's rules shear a font that it takes for upright, which would then lean twice.
    if italic.variations != nil, flipd_is_sheared_font(font) { italic.style = PANGO_STYLE_NORMAL }
    italics.keep(italic, for: question)
    return italic
  }

  /// The caller releases the font.
  private func load(_ families: String, weight: Int? = nil, style: PangoStyle = PANGO_STYLE_NORMAL)
    -> UnsafeMutablePointer<PangoFont>?
  {
    let wanted = pango_font_description_new()
    defer { pango_font_description_free(wanted) }
    pango_font_description_set_family(wanted, families)
    pango_font_description_set_size(wanted, PANGO_SCALE)
    pango_font_description_set_style(wanted, style)
    if let weight { pango_font_description_set_weight(wanted, PangoWeight(UInt32(weight))) }
    return pango_context_load_font(context, wanted)
  }
}
