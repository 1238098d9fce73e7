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
      let isClip = Container.isClip(start) || Self.fillerBoxes.contains(start.name(at: MP4Box.nameField))
      kind = isClip ? .clip : .other
    }
  }

  /// What a picture records of itself.
  package func photoNotes() throws -> SlideFacts.Photo {
    var notes = SlideFacts.Photo()
    let outline = try outline()
    let xmp = outline?.bytes("xmp-data") ?? []
    notes.hasMotion = Self.motionMarks.contains { xmp.firstRange(of: $0.utf8) != nil }
    let exif =
      switch format {
      case .tiff: try EXIF(TIFFDirectory(firstOf: file))
      case .jxl: try EXIF(bytes: JXLFile.exifBytes(of: file))
      default: try outline.flatMap { try EXIF(of: $0) }
      }
    guard let exif else { return notes }
    notes.timesTaken = try exif.timesTaken()
    notes.timeWritten = try exif.timeWritten()
    notes.contentIdentifier = try exif.contentIdentifier()
    return notes
  }

  /// Nil for a format whose EXIF libvips does not pass on.
  private func outline() throws -> Raster? {
    guard let format else { return nil }
    return switch format {
    case .jpeg, .png, .webp: try VipsFile(file.descriptor, as: format).outline
    case .heif: try HEIFFile(file).outline
    case .gif, .tiff, .jxl, .bmp, .netpbm, .svg: nil
    }
  }
}
