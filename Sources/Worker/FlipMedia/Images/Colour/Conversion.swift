import CMedia
import FlipProtocol

extension Raster {
  var hasFloats: Bool { format == VIPS_FORMAT_FLOAT || format == VIPS_FORMAT_DOUBLE }

  /// Whether the samples are signed or have 32 bits, so that their format does not tell their range.
  var hasOddIntegers: Bool { [VIPS_FORMAT_SHORT, VIPS_FORMAT_UINT, VIPS_FORMAT_INT].contains(format) }

  /// Whether the colours are neither RGB nor grey.
  var hasOtherModel: Bool {
    [VIPS_INTERPRETATION_CMYK, VIPS_INTERPRETATION_LAB, VIPS_INTERPRETATION_LABS, VIPS_INTERPRETATION_XYZ]
      .contains(interpretation)
  }

  /// How many bands come before alpha.
  var colourBands: Int {
    if interpretation == VIPS_INTERPRETATION_CMYK { return 4 }
    return bands < 3 ? 1 : 3
  }

  /// Eight-bit sRGB with three bands, or four with alpha. `named` is what the file says beside any profile.
  func inSRGB(_ named: ColourSpace?, range: SampleRange) throws -> Raster {
    let isPlain = format == VIPS_FORMAT_UCHAR || (format == VIPS_FORMAT_USHORT && !has(VIPS_META_ICC_NAME))
    if isPlain, named?.isSRGB ?? true {
      let converted = try convertedByVips(usingProfile: named == nil)
      return try converted.bands(0..<min(converted.bands, hasAlpha ? 4 : 3))
    }
    // Alpha is converted by itself, since libvips does not scale it along with the colours.
    let colours = try bands(0..<colourBands).coloursInSRGB(named, range: range)
    guard bands > colourBands else { return colours }
    var alpha = try bands(colourBands..<colourBands + 1)
    if range.alphaWraps {
      alpha = try alpha.applying("cast", ["format": "int"])
        .applying("boolean_const", ["boolean": "and", "c": "\(UInt16.max)"])
    }
    return try colours.joined(with: alpha.scaled(by: Double(UInt8.max) / range.opaque, to: .eightBits))
  }

  /// The same for an image with no alpha.
  private func coloursInSRGB(_ named: ColourSpace?, range: SampleRange) throws -> Raster {
    if hasOtherModel { return try convertedByVips(usingProfile: true) }
    var image = self
    if format != VIPS_FORMAT_UCHAR, format != VIPS_FORMAT_USHORT {
      image = try scaled(by: Double(UInt16.max) / range.white, to: .sixteenBits)
        .applying("copy", ["interpretation": bands == 1 ? "grey16" : "rgb16"])
    }
    // For sixteen bits, Little CMS would use a coarse grid, which spoils the shadows of a linear picture.
    if let space = named ?? profile.flatMap({ ColourSpace(profile: $0, bands: bands) }) {
      return try space.converting(image)
    }
    if range.isLinear, profile == nil { return try ColourSpace.linear.converting(image) }
    return try image.convertedByVips(usingProfile: true)
  }

  private func convertedByVips(usingProfile: Bool) throws -> Raster {
    var image = self
    // An untagged image is sRGB already, and a transform would shift it. A profile that is broken is ignored.
    if (usingProfile && has(VIPS_META_ICC_NAME)) || interpretation == VIPS_INTERPRETATION_CMYK {
      let options = ["output_profile": "srgb", "embedded": "true", "depth": "8", "intent": "perceptual"]
      image = (try? applying("icc_transform", options)) ?? image
      vips_error_clear()
    }
    if image.interpretation != VIPS_INTERPRETATION_sRGB { image = try image.applying("colourspace", ["space": "srgb"]) }
    if image.format != VIPS_FORMAT_UCHAR { image = try image.applying("cast", ["format": "uchar"]) }
    guard image.bands >= 3 else {
      throw Problem(.badInput, "has a kind of colour that flipd cannot convert; save it as RGB")
    }
    return image
  }
}
