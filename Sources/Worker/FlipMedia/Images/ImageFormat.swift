import CMedia
import FlipProtocol

/// The formats that flipd reads. Every other loader of libvips is blocked.
enum ImageFormat: String, CaseIterable {
  case jpeg = "JPEG"
  case png = "PNG"
  case webp = "WebP"
  case gif = "GIF"
  case tiff = "TIFF"
  case heif = "HEIC and AVIF"
  case jxl = "JPEG XL"
  case bmp = "BMP"
  case netpbm = "Netpbm"
  case svg = "SVG"
  case pdf = "PDF"

  /// So much of a file's start tells its format.
  static let sniffedLength = 256

  /// The format's loader in libvips. Nil for a format that another library reads.
  var loader: (operation: String, className: String)? {
    switch self {
    case .jpeg: ("jpegload_source", "VipsForeignLoadJpeg")
    case .png: ("pngload_source", "VipsForeignLoadPng")
    case .webp: ("webpload_source", "VipsForeignLoadWebp")
    case .gif: ("gifload_source", "VipsForeignLoadNsgif")
    case .tiff: ("tiffload_source", "VipsForeignLoadTiff")
    case .heif: ("heifload_source", "VipsForeignLoadHeif")
    case .netpbm: ("ppmload_source", "VipsForeignLoadPpm")
    case .jxl, .bmp, .svg, .pdf: nil
    }
  }

  /// Whether decoding takes many times as long as reading the pixels from a disk, at whatever size they are wanted.
  var isSlowToDecode: Bool { self == .heif || self == .jxl }

  /// Whether this machine's libraries can read it.
  var isAvailable: Bool {
    if self == .bmp { return BMPFile.isAvailable }
    if self == .pdf { return Poppler.isInstalled }
    return loader.map { vips_type_find("VipsOperation", $0.operation) != 0 } ?? true
  }

  /// Goes by the content. Throws a `Problem` if the file is no image, or one that cannot be read here.
  init(of file: AssetFile) throws {
    let start = try file.descriptor.read(upTo: Self.sniffedLength, at: 0)
    guard !start.isEmpty else { throw Problem(.badInput, "is empty") }
    let source = try VipsFile.source(file.descriptor)
    let found = Self.allCases.first { format in
      switch format {
      case .heif: HEIFFile.recognises(start)
      case .jxl: JXLFile.recognises(start)
      case .bmp: BMPFile.recognises(start)
      case .svg: SVGFile.mayBegin(with: start)
      case .pdf: PDFFile.recognises(start)
      default: format.isAvailable && vips_foreign_is_a_source(format.loader?.operation, source.typed()) > 0
      }
    }
    vips_error_clear()
    guard let found else {
      guard ContainerCheck.isClip(Fields(bytes: start[...])) else { throw Self.unknown }
      throw Problem(.badInput, "\(Self.unknown.detail); if it is a clip, give it as \"video\"")
    }
    guard found.isAvailable else {
      if found == .pdf { throw Poppler.notInstalled }
      throw Problem(.badInput, "is \(found.rawValue), which this machine's libraries cannot read; run flipd doctor")
    }
    self = found
  }

  static let unknown = Problem(
    .badInput,
    "is not an image that flipd reads; use JPEG, PNG, WebP, GIF, TIFF, HEIC, AVIF, JPEG XL, BMP, SVG, Netpbm or PDF")

  /// The words with which versions of libheif say so.
  private static let complaintsOfMissingCodec = ["Unsupported codec", "decoding plugin", "has not been built in"]

  /// The problem with a file that is cut off.
  var endsEarly: Problem { damage("its data ends before the picture does") }

  /// The problem with a file that its loader has complained of.
  func damage(_ complaint: String) -> Problem {
    if self == .heif, Self.complaintsOfMissingCodec.contains(where: { complaint.contains($0) }) {
      let remedy = "apt install libheif-plugin-libde265 libheif-plugin-dav1d"
      return Problem(.badInput, "needs a decoder that this machine's libheif lacks", remedy: remedy)
    }
    return Problem(.badInput, "is a cut-off or broken \(rawValue) file (\(complaint)); copy or save it again")
  }
}
