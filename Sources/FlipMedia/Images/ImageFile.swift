import CMedia
import FlipJSON
import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// The loaders of libvips that flipd uses. All others are blocked.
enum Loader: String, CaseIterable {
  case jpeg = "JPEG"
  case png = "PNG"
  case webp = "WebP"
  case gif = "GIF"
  case tiff = "TIFF"
  case heif = "HEIC and AVIF"
  case ppm = "Netpbm"
  case svg = "SVG"

  var operation: String { "\(self)load_source" }
  var className: String {
    "VipsForeignLoad" + (self == .gif ? "Nsgif" : "\(self)".prefix(1).uppercased() + "\(self)".dropFirst())
  }
  var isAvailable: Bool { vips_type_find("VipsOperation", operation) != 0 }
}

/// An image file whose format is known from its content.
package struct ImageFile {
  private let file: AssetFile
  private let loader: Loader
  /// As it is shown, after its EXIF orientation.
  private let size: SIMD2<Int>
  private let isOpaque: Bool

  package init(_ file: AssetFile) throws {
    self.file = file
    let source = try Self.source(file)
    guard
      let loader = Loader.allCases.first(where: {
        $0.isAvailable && vips_foreign_is_a_source($0.operation, source.typed()) > 0
      })
    else {
      vips_error_clear()
      if try file.descriptor.status().size == 0 { throw Problem(.badInput, "is empty") }
      throw Problem(
        .badInput, "is not an image that flipd reads; use JPEG, PNG, WebP, GIF, TIFF, HEIC, AVIF, SVG or Netpbm")
    }
    self.loader = loader
    let header = try Self.explaining(loader) { try Self.load(file, with: loader) }
    size = header.orientation > 4 ? [header.height, header.width] : [header.width, header.height]
    isOpaque = !header.hasAlpha
  }

  package func info(limits: Limits) throws -> AssetInfo {
    var info = AssetInfo(stamp: file.stamp)
    (info.size, info.isOpaque, info.isVector) = (SIMD2(size), isOpaque, loader == .svg)
    guard info.size.x * info.size.y <= limits[.imagePixels] else {
      throw Problem(.limitExceeded, limits.complaint("is \(size.x)×\(size.y) pixels", past: .imagePixels))
    }
    return info
  }

  /// Reads every pixel, to find damage past the header.
  package func verify() throws {
    _ = try decode(region: Rect(origin: .zero, size: SIMD2(size)), level: size.min() < 8 ? 0 : 3)
  }

  /// One level of part of the upright image.
  func decode(region: Rect, level: Int) throws -> Bitmap {
    if loader == .ppm { try checkTextSamples() }
    return try Self.explaining(loader) {
      do {
        return try decode(region: region, level: level, strictly: loader == .jpeg)
      } catch let error as VipsError where loader == .jpeg && Self.isHarmless(error.description) {
        return try decode(region: region, level: level, strictly: false)
      }
    }
  }

  /// libvips fills in zeros for the samples that a plain-text Netpbm file lacks.
  private func checkTextSamples() throws {
    guard let kind = try file.descriptor.read(upTo: 2, at: 0).last, (49...51).contains(kind) else { return }
    let (isBitmap, bands) = (kind == 49, kind == 51 ? 3 : 1)
    var (numbers, offset, inNumber, inComment) = (0, 2, false, false)
    while case let chunk = try file.descriptor.read(upTo: 1 << 16, at: offset), !chunk.isEmpty {
      offset += chunk.count
      for byte in chunk {
        inComment = byte == UInt8(ascii: "#") || (inComment && byte != 10 && byte != 13)
        let isDigit = !inComment && (48...57).contains(byte)
        if isDigit, !inNumber { numbers += 1 }
        // A bitmap's samples need no spaces between them.
        inNumber = isDigit && !(isBitmap && numbers > 2)
      }
    }
    guard numbers >= size.x * size.y * bands + (isBitmap ? 2 : 3) else {
      throw Problem(.badInput, "is a cut-off Netpbm file; copy or save it again")
    }
  }

  /// libjpeg only warns of damage, and warns too of some quirks of real cameras that leave the picture whole.
  private static func isHarmless(_ warning: String) -> Bool {
    let words = warning.split(separator: " ")
    guard let index = words.firstIndex(of: "extraneous") else {
      return words.contains { ["SOS", "JFIF", "Adobe"].contains($0) }
    }
    // Many bytes left over at the end of the scan mean that the decoder lost its way in it.
    return Int(words[max(index - 1, 0)]) ?? .max <= 16
      || !(words.last == "0xd9" || words.last?.hasPrefix("0xd") == true && words.last?.last?.isNumber == true)
  }

  private func decode(region: Rect, level: Int, strictly: Bool) throws -> Bitmap {
    var (origin, extent) = (SIMD2<Int>(region.origin), SIMD2<Int>(region.size))
    var options = strictly ? ["fail_on": "warning"] : [:]
    var shrunk = 0
    if loader == .svg {
      let scale = 1 / SIMD2(level, level).powerOfTwo
      options["scale"] = "\(scale.x)"
      (origin, extent, shrunk) = (
        SIMD2(region.origin * scale), SIMD2(pointwiseMax((region.size * scale).rounded(.up), .one)), level
      )
    } else if loader == .jpeg {
      // Only by a factor that divides every edge: libjpeg's blocks would otherwise shift a turned or cropped picture.
      shrunk = min(level, 3, (size.x | size.y | origin.x | origin.y | extent.x | extent.y).trailingZeroBitCount)
      options["shrink"] = "\(1 << shrunk)"
      (origin, extent) = (origin &>> shrunk, extent &>> shrunk)
    }
    var image = try Self.load(file, with: loader, options)
    if image.orientation > 1 { image = try image.inMemory().applying("autorot") }
    if origin != .zero || extent != [image.width, image.height] {
      let place = ["x": -origin.x, "y": -origin.y, "width": extent.x, "height": extent.y].mapValues(String.init)
      image = try image.applying("embed", place.merging(["extend": "copy"]) { $1 })
    }
    return try Self.read(Self.inSRGB(image), halvings: level - shrunk)
  }

  /// Reads strip by strip, so that only the halved image is ever whole in memory.
  private static func read(_ image: Raster, halvings: Int) throws -> Bitmap {
    let factor = 1 << halvings
    let result = Bitmap(width: (image.width + factor - 1) / factor, height: (image.height + factor - 1) / factor)
    try image.forEachStrip(rows: max(factor, 16)) { pixels, rows in
      var strip = Bitmap(width: image.width, height: rows.count)
      strip.fill(from: pixels, channels: image.bands)
      for _ in 0..<halvings { strip = strip.halved() }
      result.paste(strip, atRow: rows.lowerBound / factor)
    }
    return result
  }

  /// Eight-bit sRGB with three bands, or four with alpha.
  private static func inSRGB(_ original: Raster) throws -> Raster {
    var image = original
    let depth = image.format == VIPS_FORMAT_USHORT ? 65535.0 : 255
    if let white = image.number("ppm-max-value"), white > 0, white != depth {
      image = try image.applying("linear", ["a": "\(255 / white)", "b": "0.5", "uchar": "true"])
        .applying("copy", ["interpretation": image.bands == 1 ? "b-w" : "srgb"])
    }
    // An untagged image is sRGB already, and a transform would shift it. A profile that is broken is ignored.
    if image.has("icc-profile-data") || image.interpretation == VIPS_INTERPRETATION_CMYK {
      let options = ["output_profile": "srgb", "embedded": "true", "depth": "8", "intent": "perceptual"]
      image = (try? image.applying("icc_transform", options)) ?? image
      vips_error_clear()
    }
    if image.interpretation != VIPS_INTERPRETATION_sRGB { image = try image.applying("colourspace", ["space": "srgb"]) }
    if image.format != VIPS_FORMAT_UCHAR { image = try image.applying("cast", ["format": "uchar"]) }
    let bands = original.hasAlpha ? 4 : 3
    if image.bands > bands { image = try image.applying("extract_band", ["band": "0", "n": "\(bands)"]) }
    guard image.bands >= 3 else {
      throw Problem(.badInput, "has a kind of colour that flipd cannot convert; save it as RGB")
    }
    return image
  }

  /// A source with no name, so that an SVG has no folder from which to load more.
  private static func source(_ file: AssetFile) throws -> GLibObject {
    // Opened anew, since two sources must not share a position.
    let own = try Descriptor.reading(file.descriptor.procPath)
    return try withExtendedLifetime(own) { try GLibObject(vips_source_new_from_descriptor(own.raw)) }
  }

  private static func load(_ file: AssetFile, with loader: Loader, _ options: [String: String] = [:]) throws -> Raster {
    let texts = ["access": "sequential", "fail_on": "error"].merging(options) { $1 }.mapValues(Raster.Argument.text)
    guard let image = try Raster.run(loader.operation, texts.merging(["source": .object(source(file))]) { $1 }) else {
      throw VipsError()
    }
    return image
  }

  private static func explaining<Result>(_ loader: Loader, _ body: () throws -> Result) throws -> Result {
    vips_error_clear()
    do {
      return try body()
    } catch let error as VipsError {
      throw Problem(.badInput, "is a cut-off or broken \(loader.rawValue) file (\(error)); copy or save it again")
    }
  }
}
