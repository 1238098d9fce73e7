import CMedia

/// An image of libvips: a recipe whose pixels are computed when they are read.
final class Raster: GLibObject {
  /// Unsigned samples, by libvips's names for them.
  enum Depth: String {
    case eightBits = "uchar"
    case sixteenBits = "ushort"
  }

  /// An input of an operation.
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
  var orientation: Orientation { Orientation(code: Int(vips_image_get_orientation(image))) }

  func has(_ field: String) -> Bool { vips_image_get_typeof(image, field) != 0 }

  func number(_ field: String) -> Double? {
    var value = 0.0
    return has(field) && vips_image_get_double(image, field, &value) == 0 ? value : nil
  }

  /// Empty when the image has no such list.
  func integers(_ field: String) -> [Int] {
    var start: UnsafeMutablePointer<Int32>?
    var count: Int32 = 0
    guard has(field), vips_image_get_array_int(image, field, &start, &count) == 0 else { return [] }
    return UnsafeBufferPointer(start: start, count: Int(count)).map(Int.init)
  }

  /// How many frames or pages the file has, as far as its loader tells.
  var pageCount: Int { Int(vips_image_get_n_pages(image)) }

  /// The ICC profile that the file carries.
  var profile: [UInt8]? { bytes(VIPS_META_ICC_NAME) }

  /// A block of the file that the loader has kept as it is.
  func bytes(_ field: String) -> [UInt8]? {
    var start: UnsafeRawPointer?
    var length = 0
    guard has(field), vips_image_get_blob(image, field, &start, &length) == 0 else { return nil }
    return Array(UnsafeRawBufferPointer(start: start, count: length))
  }

  /// Only for an image that nothing else refers to yet.
  func attach(profile: [UInt8]) { vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, profile, profile.count) }

  /// Only for an image that nothing else refers to yet.
  func attach(orientation: Orientation) {
    vips_image_set_int(image, VIPS_META_ORIENTATION, Int32(clamping: orientation.code))
  }

  /// Whether the bands are packed in a way of libvips's own, as for a TIFF in Lab.
  var isCoded: Bool { vips_image_get_coding(image) != VIPS_CODING_NONE }

  /// An image over pixels from `g_malloc`, which it frees.
  convenience init(taking pixels: UnsafeMutableRawBufferPointer, size: SIMD2<Int>, bands: Int, format: VipsBandFormat)
    throws
  {
    try self.init(
      vips_image_new_from_memory(
        pixels.baseAddress, pixels.count, Int32(clamping: size.x), Int32(clamping: size.y), Int32(bands), format))
    flipd_release_with_owner(pointer, pixels.baseAddress, g_free)
    let isDeep = format == VIPS_FORMAT_USHORT
    if bands < 3 {
      image.pointee.Type = isDeep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W
    } else {
      image.pointee.Type = isDeep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB
    }
  }

  /// A small image of numbers, for the operations that take a table or a matrix.
  convenience init(numbers: [Float], width: Int, bands: Int) throws {
    let height = numbers.count / width / bands
    let length = numbers.count * MemoryLayout<Float>.size
    try self.init(
      vips_image_new_from_memory_copy(numbers, length, Int32(width), Int32(height), Int32(bands), VIPS_FORMAT_FLOAT))
  }

  func bands(_ range: Range<Int>) throws -> Raster {
    range == 0..<bands ? self : try applying("extract_band", ["band": "\(range.lowerBound)", "n": "\(range.count)"])
  }

  /// This image's bands, and then the other's.
  func joined(with other: Raster) throws -> Raster { try Raster(flipd_join_bands(image, other.image)) }

  /// Each sample times `factor`, rounded and clipped to eight or sixteen bits.
  func scaled(by factor: Double, to depth: Depth) throws -> Raster {
    try applying("linear", ["a": "\(factor)", "b": "0.5"]).applying("cast", ["format": depth.rawValue])
  }

  /// Runs an operation that takes a second image.
  func applying(_ name: String, with other: Raster, as argument: String) throws -> Raster {
    try Self.run(name, ["in": .object(self), argument: .object(other)])
  }

  /// Runs an operation, and returns its output. Throws a `VipsError`.
  static func run(_ name: String, _ arguments: [String: Argument]) throws -> Raster {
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
    return try Raster(flipd_get_output(operation.pointer))
  }

  /// Runs an operation on this image. Options are written as on the command line of `vips`.
  func applying(_ name: String, _ options: [String: String] = [:]) throws -> Raster {
    var arguments = options.mapValues(Argument.text)
    arguments["in"] = .object(self)
    return try Self.run(name, arguments)
  }

  /// Computes all the pixels, so that they can be read in any order.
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
