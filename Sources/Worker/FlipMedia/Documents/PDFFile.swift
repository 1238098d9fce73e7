import CMedia
import FlipJSON
import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// A PDF, whose pages poppler measures and draws. A page is its crop box, turned upright, and is measured in points.
struct PDFFile {
  private static let mark = "%PDF-".utf8
  private static let endMark = "%%EOF".utf8
  /// Servers and signing programs may add some bytes after the end's mark.
  private static let mostTrailingBytes = 16 << 10
  private static let pointsPerInch = 72.0
  nonisolated(unsafe) private static let countLine = /Pages: +([0-9]+)/
  nonisolated(unsafe) private static let sizeLine = /Page +([0-9]+) size: +(\S+) x (\S+) pts.*/
  nonisolated(unsafe) private static let turnLine = /Page +([0-9]+) rot: +([0-9]+)/

  private let file: AssetFile
  private let limits: Limits

  static func recognises(_ start: [UInt8]) -> Bool { start.firstRange(of: mark) != nil }

  init(_ file: AssetFile, limits: Limits) {
    self.file = file
    self.limits = limits
  }

  /// Reads only the pages that are asked for, so a long document costs no more than a short one.
  func pageInfo(_ pages: ClosedRange<Int>) throws -> PageInfo {
    try checkEnd()
    // pdfinfo fails for a first page past the end, and would then not tell the count.
    if pages.lowerBound > 1 { try Problem.checkPage(pages.lowerBound, among: report(on: 1...1).count) }
    let found = try report(on: pages)
    for (page, size) in zip(pages, found.sizes) where size.x * size.y > limits[.imagePixels] {
      let what = "has a page \(page) of \(JSON.format(size.x))×\(JSON.format(size.y)) points"
      throw Problem(.limitExceeded, limits.complaint(what, past: .imagePixels))
    }
    return found
  }

  /// Poppler mends a file that is cut off, and then draws the pages that it has lost as blank ones.
  private func checkEnd() throws {
    let start = max(try file.descriptor.status().size - Self.mostTrailingBytes, 0)
    let tail = try file.descriptor.read(upTo: Self.mostTrailingBytes, at: start)
    guard tail.firstRange(of: Self.endMark) != nil else { throw ImageFormat.pdf.damage("it has no end") }
  }

  private func report(on pages: ClosedRange<Int>) throws -> PageInfo {
    let options = ["-f", "\(pages.lowerBound)", "-l", "\(pages.upperBound)"]
    let output = try Poppler.run(.pdfinfo, options, on: file, limits: limits, task: "has a list of pages that")
    let text = String(decoding: try output.read(upTo: output.status().size, at: 0), as: UTF8.self)
    let lines = text.split(separator: "\n")
    // The document's own title comes first, and may hold lines that look like these.
    guard let start = lines.lastIndex(where: { $0.wholeMatch(of: Self.countLine) != nil }),
      let count = lines[start].wholeMatch(of: Self.countLine).flatMap({ Int($0.1) }), count > 0
    else { throw Poppler.noPages }
    var sizes: [Int: SIMD2<Double>] = [:]
    for line in lines[start...] {
      if let match = line.wholeMatch(of: Self.sizeLine), let page = Int(match.1) {
        sizes[page] = SIMD2(Double(match.2) ?? 0, Double(match.3) ?? 0)
      } else if let match = line.wholeMatch(of: Self.turnLine), let page = Int(match.1) {
        sizes[page] = sizes[page].map { match.2 == "90" || match.2 == "270" ? SIMD2($0.y, $0.x) : $0 }
      }
    }
    let listed = try pages.clamped(to: 1...count).map { page in
      guard let size = sizes[page], size.min() >= 1 else {
        throw ImageFormat.pdf.damage("page \(page) is missing or empty")
      }
      return size
    }
    return PageInfo(count: count, isPDF: true, sizes: listed)
  }

  /// Draws part of a page on white, in so many pixels to a point. `region` is in points.
  func draw(page: Int, region: Rect, pixelsPerPoint: SIMD2<Double>, size: SIMD2<Int>) throws -> Raster {
    let dpi = pixelsPerPoint * Self.pointsPerInch
    let corner = SIMD2<Int>((region.origin * pixelsPerPoint).rounded(.toNearestOrEven))
    // Despite its name, the long option makes the two resolutions those of the upright page.
    let options = [
      "-f", "\(page)", "-l", "\(page)", "-singlefile", "-cropbox", "-scale-dimension-before-rotation", "-rx",
      Self.plain(dpi.x), "-ry", Self.plain(dpi.y),
      "-x", "\(corner.x)", "-y", "\(corner.y)", "-W", "\(size.x)", "-H", "\(size.y)",
    ]
    let output = try file.unchanged {
      try Poppler.run(.pdftoppm, options, on: file, limits: limits, task: "has a page \(page) that")
    }
    // When memory runs out, pdftoppm writes one pixel and ends well.
    let drawn = try VipsFile(output, as: .netpbm)
    guard all(drawn.header.size .>= size &- 1) else { throw ImageFormat.pdf.damage("page \(page) cannot be drawn") }
    return try drawn.load()
  }

  /// Poppler's numbers may have no exponent.
  private static func plain(_ number: Double) -> String { "\(max(number, 0.001))" }
}

extension Problem {
  /// Throws for a page that a file with so many does not have.
  static func checkPage(_ page: Int, among count: Int) throws(Problem) {
    guard page > count else { return }
    throw Problem(.badInput, "has \(Quantity.spell(count, "page")), and so no page \(page)")
  }
}
