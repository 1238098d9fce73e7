import CMedia
import Posix

/// A file that a loader of libvips reads as it is.
struct VipsFile: PixelFile {
  let header: PixelHeader
  /// An image from which only metadata may be read.
  let metadata: Raster
  private let descriptor: Descriptor
  private let format: ImageFormat
  /// For the loader, such as which page to read.
  private let options: [String: String]

  init(_ descriptor: Descriptor, as format: ImageFormat, options: [String: String] = [:]) throws {
    self.options = options
    self.descriptor = descriptor
    self.format = format
    metadata = try Self.load(descriptor, as: format, options)
    let isClip = [.gif, .webp].contains(format) && metadata.pageCount > 1
    header = PixelHeader(
      size: metadata.orientation.turning([metadata.width, metadata.height]), hasAlpha: metadata.hasAlpha,
      hasFloats: metadata.hasFloats, hasOddIntegers: metadata.hasOddIntegers, isAnimated: isClip, isClip: isClip)
  }

  func load() throws -> Raster { try load(options) }

  func load(_ options: [String: String]) throws -> Raster { try Self.load(descriptor, as: format, options) }

  /// A source with no name, so that no loader has a folder from which to load other files.
  static func source(_ descriptor: Descriptor) throws -> GLibObject {
    // Opened anew, since two sources must not share a position.
    let own = try Descriptor.reading(descriptor.procPath)
    return try withExtendedLifetime(own) { try GLibObject(vips_source_new_from_descriptor(own.raw)) }
  }

  private static func load(_ file: Descriptor, as format: ImageFormat, _ options: [String: String]) throws -> Raster {
    var defaults = ["access": "sequential", "fail_on": "error"]
    // From 8.17 on, libvips refuses a large tag or strip. The limits `imagePixels` and `workerMemory` bound those here.
    if format == .tiff, (vips_version(0), vips_version(1)) >= (8, 17) { defaults["unlimited"] = "true" }
    var arguments = defaults.merging(options) { _, given in given }.mapValues(Raster.Argument.text)
    arguments["source"] = .object(try source(file))
    guard let loader = format.loader else { throw VipsError() }
    return try Raster.run(loader.operation, arguments)
  }
}
