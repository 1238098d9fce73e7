import FlipProtocol
import FlipWire

/// A file that a slideshow may show, sorted by its first bytes.
package struct SlideFile {
  /// What the file seems to be. Only a decoder can tell whether it is whole.
  package enum Kind { case picture, animation, clip, other }

  /// The boxes with which an MP4 or a MOV may start.
  private static let firstBoxes: Set = ["ftyp", "moov", "mdat", "wide", "free", "skip"]
  private static let matroskaMark: [UInt8] = [0x1A, 0x45, 0xDF, 0xA3]

  package let kind: Kind
  private let file: AssetFile
  private let format: ImageFormat?

  /// Throws when the file cannot be read.
  package init(_ file: AssetFile) throws {
    self.file = file
    format = try? ImageFormat(of: file)
    let start = try file.fields(at: 0, count: ImageFormat.sniffedLength)
    if let format, format == .gif || format == .webp {
      let isAnimated = (try? VipsFile(file.descriptor, as: format))?.header.isAnimated == true
      kind = isAnimated ? .animation : .picture
    } else if format != nil || HEIFFile.recognises(Array(start.bytes)) {
      kind = .picture
    } else {
      let isClip =
        Self.firstBoxes.contains(start.name(at: HEIFBox.nameField)) || start.bytes.starts(with: Self.matroskaMark)
      kind = isClip ? .clip : .other
    }
  }

  /// Nil when the file has no record of it, or libvips reads none in its format.
  package func timeTaken() throws -> TimeTaken? {
    guard let format else { return kind == .clip ? try TimeTaken(ofMovie: file) : nil }
    switch format {
    case .jpeg, .png, .webp: return TimeTaken(exif: try VipsFile(file.descriptor, as: format).outline.text)
    case .heif: return TimeTaken(exif: try HEIFFile(file).load().text)
    case .gif, .tiff, .jxl, .bmp, .netpbm, .svg: return nil
    }
  }
}
