/// What a camera notes of a photo. It is laid out as a TIFF is, whether it is one or lies in another format.
///
/// libvips gives these fields for some formats only, and removes a HEIC's orientation from them.
struct EXIF {
  private let main: TIFFDirectory
  private let details: TIFFDirectory?

  private static let orientationCodes = 1...8
  private static let tiffMarks = ["II*\0", "MM\0*"]
  /// Formats put up to so many bytes of their own before the TIFF.
  private static let longestPreamble = 16
  /// Apple's maker note is this mark, a version, a byte order, and then a directory.
  private static let appleNote = (mark: "Apple iOS", directory: 14)

  init(_ main: TIFFDirectory) throws {
    self.main = main
    details = try main.directory(.exifDirectory)
  }

  /// Nil when the bytes hold no TIFF.
  init?(bytes: [UInt8]?) throws {
    let fields = Fields(bytes: (bytes ?? [])[...])
    let start = (0...Self.longestPreamble).first { Self.tiffMarks.contains(fields.name(at: $0)) }
    guard let start else { return nil }
    try self.init(TIFFDirectory(firstOf: fields.part(at: start)))
  }

  /// Of the file that the image was loaded from.
  init?(of image: Raster) throws { try self.init(bytes: image.bytes("exif-data")) }

  /// How pixels of this size are to be turned. A program that has turned them already may have left the old orientation
  /// in place, and then it has left their old size too.
  func orientation(ofPixels size: SIMD2<Int>) throws -> Orientation {
    let noted = try [details?.number(.pixelWidth), details?.number(.pixelHeight)]
    return try size.x != size.y && noted == [size.y, size.x] ? .upright : orientation()
  }

  /// As it is noted.
  func orientation() throws -> Orientation {
    guard let code = try main.number(.orientation), Self.orientationCodes.contains(code) else { return .upright }
    return Orientation(code: code)
  }

  /// When the photo was taken and when it was digitized, each as in `2024:07:31 18:05:09.25 +02:00`.
  func timesTaken() throws -> [String] {
    try [
      time(details?.text(.timeTaken), fraction: .fractionTaken, zone: .zoneTaken),
      time(details?.text(.timeDigitized), fraction: .fractionDigitized, zone: .zoneDigitized),
    ].compactMap { $0 }
  }

  /// When its file was written, in the same form.
  func timeWritten() throws -> String? {
    try time(main.text(.timeWritten), fraction: .fractionWritten, zone: .zoneWritten)
  }

  /// What an iPhone writes into both halves of a Live Photo.
  func contentIdentifier() throws -> String? {
    guard let note = try details?.bytes(.makerNote), note.starts(with: Self.appleNote.mark.utf8) else { return nil }
    return try TIFFDirectory(at: Self.appleNote.directory, in: Fields(bytes: note[...])).text(.appleContentIdentifier)
  }

  private func time(_ clock: String?, fraction: TIFFDirectory.Tag, zone: TIFFDirectory.Tag) throws -> String? {
    guard let clock else { return nil }
    return try "\(clock).\(details?.text(fraction) ?? "") \(details?.text(zone) ?? "")"
  }
}
