import FlipProtocol
import FlipWire

/// A file that a slideshow may show, sorted by its first bytes.
package struct SlideFile {
  /// What the file seems to be. Only a decoder can tell whether it is whole.
  package enum Kind { case picture, animation, clip, other }

  /// An old MOV may start with a box that holds nothing.
  private static let fillerBoxes: Set = ["free", "skip"]
  /// A camcorder's MTS is known by the starts of several packets.
  private static let sniffedLength = 512
  /// The properties of XMP that mark a motion photo, today and on the first Pixels.
  private static let motionMarks = [":MotionPhoto", ":MicroVideo"]

  package let kind: Kind
  private let file: AssetFile
  private let format: ImageFormat?

  /// Throws when the file cannot be read.
  package init(_ file: AssetFile) throws {
    self.file = file
    format = try? ImageFormat(of: file)
    let start = try file.fields(at: 0, count: Self.sniffedLength)
    if let format, format == .gif || format == .webp {
      let isAnimated = (try? VipsFile(file.descriptor, as: format))?.header.isAnimated == true
      kind = isAnimated ? .animation : .picture
    } else if format != nil || HEIFFile.recognises(Array(start.bytes)) {
      kind = .picture
    } else {
      let isClip = ContainerCheck.isClip(start) || Self.fillerBoxes.contains(start.name(at: MP4Box.nameField))
      kind = isClip ? .clip : .other
    }
  }

  /// What a picture records of itself.
  package func photoFacts() throws -> SlideFacts.Photo {
    var facts = SlideFacts.Photo()
    let metadata = try metadata()
    let xmp = try xmp(in: metadata)
    facts.hasMotion = Self.motionMarks.contains { xmp.firstRange(of: $0.utf8) != nil }
    guard let exif = try exif(in: metadata) else { return facts }
    facts.timesTaken = try exif.timesTaken()
    facts.timeWritten = try exif.timeWritten()
    facts.contentIdentifier = try exif.contentIdentifier()
    return facts
  }

  /// The faces that are marked in a picture of this upright size.
  package func markedFaces(inPictureOf size: SIMD2<Double>) throws -> [SlideFacts.FaceBox] {
    let metadata = try metadata()
    let orientation = try exif(in: metadata)?.orientation() ?? .upright
    return XMPFaces(try xmp(in: metadata)).faces(inPictureOf: size, turnedBy: orientation)
  }

  private func xmp(in metadata: Raster?) throws -> [UInt8] {
    try (format == .jxl ? JXLFile.box(named: "xml ", of: file) : metadata?.bytes("xmp-data")) ?? []
  }

  private func exif(in metadata: Raster?) throws -> EXIF? {
    switch format {
    case .tiff: try EXIF(TIFFDirectory(firstOf: file))
    case .jxl: try EXIF(bytes: JXLFile.box(named: "Exif", of: file))
    default: try metadata.flatMap { try EXIF(of: $0) }
    }
  }

  /// Nil for a format whose metadata libvips does not pass on.
  private func metadata() throws -> Raster? {
    guard let format else { return nil }
    return switch format {
    case .jpeg, .png, .webp: try VipsFile(file.descriptor, as: format).metadata
    case .heif: try HEIFFile(file).metadata
    case .tiff: try? VipsFile(file.descriptor, as: format).metadata
    case .gif, .jxl, .bmp, .netpbm, .svg, .pdf: nil
    }
  }
}
