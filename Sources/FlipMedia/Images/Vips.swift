import CMedia
import FlipProtocol
import Posix

/// What libvips said when an operation failed.
struct VipsError: Error, CustomStringConvertible {
  let description: String

  /// Takes the message that libvips holds.
  init() {
    let lines = String(cString: vips_error_buffer()).split(separator: "\n")
    vips_error_clear()
    description = lines.first.map(String.init) ?? "libvips gave no reason"
  }
}

package enum Vips {
  package static func start() throws {
    // Errors come back through VipsError, and a large image stays in memory and not in a temporary file.
    for (name, value) in ["VIPS_WARNING": "0", "VIPS_DISC_THRESHOLD": "1000g"] { Host.setEnvironment(name, to: value) }
    guard vips_init("flipd") == 0 else { throw Problem(.unavailable, "libvips did not start: \(VipsError())") }
    vips_concurrency_set(1)
    vips_cache_set_max(0)
    vips_operation_block_set("VipsForeignLoad", 1)
    for loader in Loader.allCases { vips_operation_block_set(loader.className, 0) }
  }

  /// Each image format that flipd reads, and whether this libvips can.
  package static var imageFormats: [String: Bool] {
    Dictionary(uniqueKeysWithValues: Loader.allCases.map { ($0.rawValue, $0.isAvailable) })
  }
}

/// A reference to a GObject.
class GLibObject {
  let pointer: UnsafeMutableRawPointer

  init(_ pointer: UnsafeMutableRawPointer?) throws {
    guard let pointer else { throw VipsError() }
    self.pointer = pointer
  }

  deinit { g_object_unref(pointer) }

  func typed<Struct>() -> UnsafeMutablePointer<Struct> { pointer.assumingMemoryBound(to: Struct.self) }
}

/// An image of libvips: a recipe whose pixels are computed when they are read.
final class Raster: GLibObject {
  enum Argument {
    case text(String)
    case object(GLibObject)
  }

  private var image: UnsafeMutablePointer<VipsImage> { typed() }

  var width: Int { Int(vips_image_get_width(image)) }
  var height: Int { Int(vips_image_get_height(image)) }
  var bands: Int { Int(vips_image_get_bands(image)) }
  var interpretation: VipsInterpretation { vips_image_guess_interpretation(image) }
  var format: VipsBandFormat { vips_image_get_format(image) }
  var hasAlpha: Bool { vips_image_hasalpha(image) != 0 }
  var orientation: Int { Int(vips_image_get_orientation(image)) }

  func has(_ field: String) -> Bool { vips_image_get_typeof(image, field) != 0 }

  func number(_ field: String) -> Double? {
    var value = 0.0
    return has(field) && vips_image_get_double(image, field, &value) == 0 ? value : nil
  }

  /// An image over pixels that must outlive it.
  convenience init(viewing pixels: UnsafeRawBufferPointer, width: Int, height: Int, channels: Int) throws {
    try self.init(
      vips_image_new_from_memory(
        pixels.baseAddress, pixels.count, Int32(width), Int32(height), Int32(channels), VIPS_FORMAT_UCHAR))
    image.pointee.Type = VIPS_INTERPRETATION_sRGB
  }

  /// Runs an operation, and returns its output if it has one.
  @discardableResult
  static func run(_ name: String, _ arguments: [String: Argument], hasOutput: Bool = true) throws -> Raster? {
    let operation = try GLibObject(vips_operation_new(name))
    defer { vips_object_unref_outputs(operation.typed()) }
    for (key, argument) in arguments {
      switch argument {
      case .object(let object): flipd_set_object(operation.pointer, key, object.pointer)
      case .text(let text):
        guard vips_object_set_argument_from_string(operation.typed(), key, text) == 0 else { throw VipsError() }
      }
    }
    guard vips_object_build(operation.typed()) == 0 else { throw VipsError() }
    return hasOutput ? try Raster(flipd_get_output(operation.pointer)) : nil
  }

  func applying(_ name: String, as input: String = "in", _ options: [String: String] = [:]) throws -> Raster {
    try Self.run(name, options.mapValues(Argument.text).merging([input: .object(self)]) { $1 }) ?? self
  }

  func inMemory() throws -> Raster { try Raster(vips_image_copy_memory(image)) }

  /// Computes the image from the top down, in strips of `rows` rows.
  func forEachStrip(rows: Int, _ visit: (_ pixels: UnsafeRawBufferPointer, _ rows: Range<Int>) throws -> Void) throws {
    let region = try GLibObject(vips_region_new(image))
    for top in stride(from: 0, to: height, by: rows) {
      let count = min(rows, height - top)
      var length = 0
      guard let pixels = vips_region_fetch(region.typed(), 0, Int32(top), Int32(width), Int32(count), &length) else {
        throw VipsError()
      }
      defer { g_free(pixels) }
      try visit(UnsafeRawBufferPointer(start: pixels, count: length), top..<top + count)
    }
  }
}
