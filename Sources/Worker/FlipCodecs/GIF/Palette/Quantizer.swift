import CCodecLibraries
import FlipProtocol

/// A fence around libimagequant, which finds a few colours that stand for many.
enum Quantizer {
  /// libimagequant refuses to find fewer.
  private static let fewestColors = 2
  /// The quickest setting has no step that runs on several threads, whose number would change the result.
  private static let speed: Int32 = 10
  /// The gamma that libimagequant works in. Input that claims this gamma is measured as it is, with no conversion.
  private static let gamma = 0.5499

  /// Throws only if memory runs out. `counts` must not be empty.
  static func colors(for counts: [ColorCount], limit: Int) throws -> [GIFColor] {
    guard let settings = liq_attr_create() else { throw outOfMemory }
    defer { liq_attr_destroy(settings) }
    guard let histogram = liq_histogram_create(settings) else { throw outOfMemory }
    defer { liq_histogram_destroy(histogram) }
    try check(liq_set_speed(settings, speed))
    try check(liq_set_max_colors(settings, Int32(max(limit, fewestColors))))
    let entries = counts.map(liq_histogram_entry.init)
    try check(liq_histogram_add_colors(histogram, settings, entries, Int32(entries.count), gamma))

    var result: OpaquePointer?
    try check(liq_histogram_quantize(histogram, settings, &result))
    guard let result else { throw outOfMemory }
    defer { liq_result_destroy(result) }
    try check(liq_set_output_gamma(result, gamma))
    let palette = liq_get_palette(result).pointee
    return withUnsafeBytes(of: palette.entries) { bytes in
      let found = bytes.bindMemory(to: liq_color.self).prefix(min(Int(palette.count), limit))
      return found.map { GIFColor(red: $0.r, green: $0.g, blue: $0.b) }
    }
  }

  private static var outOfMemory: Problem { Problem(outOfMemoryIn: "gif") }

  private static func check(_ status: liq_error) throws {
    guard status == LIQ_OK else { throw outOfMemory }
  }
}

extension liq_histogram_entry {
  fileprivate init(_ count: ColorCount) {
    let color = liq_color(r: count.color.red, g: count.color.green, b: count.color.blue, a: .max)
    self.init(color: color, count: UInt32(count.samples))
  }
}
