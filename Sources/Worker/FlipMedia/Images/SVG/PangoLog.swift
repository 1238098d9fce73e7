import CMedia
import Synchronization

/// What Pango prints to standard error.
enum PangoLog {
  private static let isMuted = Atomic(false)

  /// GLib lets a process set its log writer only once, so this one stays and consults `isMuted`.
  private static let installation: Void = g_log_set_writer_func(
    { level, fields, count, _ in
      let isPangos = UnsafeBufferPointer(start: fields, count: Int(count)).contains {
        g_strcmp0($0.key, "GLIB_DOMAIN") == 0 && g_strcmp0($0.value?.assumingMemoryBound(to: CChar.self), "Pango") == 0
      }
      if isPangos, PangoLog.isMuted.load(ordering: .relaxed) { return G_LOG_WRITER_HANDLED }
      return g_log_writer_default(level, fields, count, nil)
    }, nil, nil)

  /// For the drawing of an SVG. To measure an average letter, Pango makes a font to which it applies the drawing's zoom
  /// twice, and warns when that is too large for FreeType. Nothing is drawn with that font.
  static func muted<Result>(_ body: () throws -> Result) rethrows -> Result {
    installation
    isMuted.store(true, ordering: .relaxed)
    defer { isMuted.store(false, ordering: .relaxed) }
    return try body()
  }
}
