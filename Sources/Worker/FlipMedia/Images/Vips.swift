import CMedia
import FlipProtocol
import Posix

/// What libvips said when an operation failed.
struct VipsError: Error, CustomStringConvertible {
  /// Each complaint once, in the order in which they were made.
  let lines: [String]

  /// A damaged file can draw a complaint for every row.
  private static let mostLines = 8

  /// Takes the message that libvips holds.
  init() {
    var seen: Set<Substring> = []
    let all = String(cString: vips_error_buffer()).split(separator: "\n")
    lines = all.filter { seen.insert($0).inserted }.map(String.init)
    vips_error_clear()
  }

  var description: String {
    // The loader's own verdict comes last, after the complaints of what it has called.
    let half = Self.mostLines / 2
    let shown = lines.count > Self.mostLines ? Array(lines.prefix(half) + ["…"] + lines.suffix(half)) : lines
    return lines.isEmpty ? "libvips gave no reason" : shown.joined(separator: "; ")
  }
}

/// libvips as a whole.
package enum Vips {
  /// Starts it on one thread, with no cache, and with only flipd's loaders. Call this before any image is opened.
  package static func start() throws {
    // Errors come back through VipsError, and a large image stays in memory and not in a temporary file.
    Host.setEnvironment("VIPS_WARNING", to: "0")
    Host.setEnvironment("VIPS_DISC_THRESHOLD", to: "1000g")
    guard vips_init("flipd") == 0 else { throw Problem(.unavailable, "libvips did not start: \(VipsError())") }
    vips_concurrency_set(1)
    vips_cache_set_max(0)
    vips_operation_block_set("VipsForeignLoad", 1)
    for loader in ImageFormat.allCases.compactMap(\.loader) { vips_operation_block_set(loader.className, 0) }
  }
}
