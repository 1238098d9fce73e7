import CMedia
import FlipProtocol
import Posix

/// A HEIC or AVIF file.
struct HEIFFile: PixelFile {
  private(set) var header: PixelHeader
  private let plain: VipsFile
  private let isPremultiplied: Bool
  /// The turn that is left to do once libheif has obeyed the file's own boxes.
  private var orientation = Orientation.upright

  private static let brands: Set = [
    "heic", "heix", "hevc", "heim", "heis", "hevm", "hevs", "mif1", "msf1", "avif", "avis",
  ]
  /// The boxes that describe the pictures are read whole, up to this many bytes.
  private static let largestMeta = 16 << 20

  /// libvips does not know the brand of an animated AVIF.
  static func recognises(_ start: [UInt8]) -> Bool {
    let fields = Fields(bytes: start[...])
    let kind = fields.name(at: MP4Box.nameField)
    let brand = fields.name(at: MP4Box.headerLength)
    return kind == "ftyp" && brands.contains(brand)
  }

  init(_ file: AssetFile) throws {
    let boxes = try Self.topBoxes(of: file)
    let isAnimated = boxes["moov"] != nil
    if isAnimated, boxes["meta"] == nil {
      throw Problem(.badInput, "is a HEIC or AVIF video with no still picture in it; save one frame as a picture")
    }
    let place = boxes["meta"] ?? 0..<0
    let meta = HEIFMeta(try file.fields(at: place.lowerBound, count: min(place.count, Self.largestMeta)))
    var descriptor = file.descriptor
    let patches = meta.patches
    if !patches.isEmpty {
      descriptor = try .memoryFile()
      try file.descriptor.copy(0..<file.descriptor.status().size, to: descriptor)
      for patch in patches {
        try patch.bytes.withUnsafeBytes { try descriptor.write($0, at: place.lowerBound + patch.offset) }
      }
    }
    plain = try VipsFile(descriptor, as: .heif)
    header = plain.header
    isPremultiplied = plain.header.hasAlpha && meta.isPremultiplied
    header.isAnimated = isAnimated
    if plain.metadata.profile == nil { header.colours = meta.colours }
    // The standard has EXIF's orientation ignored, but some phones and converters write it nowhere else.
    if !meta.hasOrientation, let noted = try EXIF(of: metadata)?.orientation(ofPixels: header.size) {
      orientation = noted
    }
    header.size = orientation.turning(header.size)
  }

  /// An image from which only metadata may be read.
  var metadata: Raster { plain.metadata }

  func load() throws -> Raster {
    var image = try plain.load()
    if isPremultiplied {
      let depth: Raster.Depth = image.format == VIPS_FORMAT_USHORT ? .sixteenBits : .eightBits
      image = try image.applying("unpremultiply").scaled(by: 1, to: depth)
    }
    image.attach(orientation: orientation)
    return image
  }

  /// Where each box lies in the file.
  private static func topBoxes(of file: AssetFile) throws -> [String: Range<Int>] {
    var places: [String: Range<Int>] = [:]
    var walk = MP4Box.walk(over: file)
    while let box = try walk.next() { places[box.name] = walk.offset - box.length..<walk.offset }
    return places
  }
}
