import CMedia
import FlipProtocol

/// A reference to a GObject.
class GLibObject {
  let pointer: UnsafeMutableRawPointer

  /// Takes over a reference. Nil means that the call which gave it failed, and throws a `VipsError`.
  init(_ pointer: UnsafeMutableRawPointer?) throws {
    guard let pointer else { throw VipsError() }
    self.pointer = pointer
  }

  deinit { g_object_unref(pointer) }

  /// The pointer, as whichever struct a C function asks for.
  func typed<Struct>() -> UnsafeMutablePointer<Struct> { pointer.assumingMemoryBound(to: Struct.self) }
}

/// GLib's way of reporting a failure.
enum GLibError {
  /// Makes a call about a file, and throws its complaint as damage to that file.
  static func check<Result>(
    _ format: ImageFormat, _ call: (UnsafeMutablePointer<UnsafeMutablePointer<GError>?>) -> Result
  ) throws -> Result {
    var error: UnsafeMutablePointer<GError>?
    let result = call(&error)
    guard let error else { return result }
    defer { g_error_free(error) }
    throw format.damage(String(cString: error.pointee.message).split(separator: "\n").joined(separator: "; "))
  }
}

extension UnsafeMutableRawBufferPointer {
  /// Zeroed memory for `Raster(taking:)`.
  static func forRaster(_ count: Int) throws -> Self {
    guard let start = g_try_malloc0(gsize(count)) else { throw Problem(.limitExceeded, "does not fit in memory") }
    return Self(start: start, count: count)
  }
}
