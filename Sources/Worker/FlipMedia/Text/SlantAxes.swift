import CMedia

/// The axes along which a variable font turns italic.
struct SlantAxes {
  /// In degrees, counterclockwise. CSS leans an italic this far, or as far as the font goes.
  private static let usualSlant: Float = -14

  private let font: OpaquePointer?

  init(of font: UnsafeMutablePointer<PangoFont>?) { self.font = font.flatMap { pango_font_get_hb_font($0) } }

  /// The variations that make an upright font italic at a weight. Nil if it has no such axis.
  func italicVariations(weight: Int) -> String? {
    // Fontconfig may pick a named instance, whose own weight cairo does not apply.
    let weight = axis("wght") == nil ? "" : ",wght=\(weight)"
    if let italic = axis("ital"), italic.default_value == 0, italic.max_value > 0 { return "ital=1" + weight }
    guard let slant = axis("slnt"), slant.default_value == 0, slant.min_value < 0 else { return nil }
    return "slnt=\(max(slant.min_value, Self.usualSlant))" + weight
  }

  /// Whether the font is set to lean along one of them.
  var areInUse: Bool {
    let indices = ["ital", "slnt"].compactMap(axis).map { Int($0.axis_index) }
    guard !indices.isEmpty else { return false }
    var count: UInt32 = 0
    let first = hb_font_get_var_coords_normalized(font, &count)
    let coordinates = UnsafeBufferPointer(start: first, count: Int(count))
    return indices.contains { coordinates.indices.contains($0) && coordinates[$0] != 0 }
  }

  private func axis(_ tag: String) -> hb_ot_var_axis_info_t? {
    guard let font else { return nil }
    var axis = hb_ot_var_axis_info_t()
    return hb_ot_var_find_axis_info(hb_font_get_face(font), hb_tag_from_string(tag, -1), &axis) != 0 ? axis : nil
  }
}
