import Posix

/// Frames as the page gets them: the first whole, and of each other only the rectangle that has changed.
///
/// Most of the time of playing is the browser's, to take in pixels and show them, and a card often leaves most as they are.
struct PatchedRun {
  /// A rectangle of a frame, in pixels. It is empty when nothing has changed.
  struct Patch: Encodable, Equatable {
    var x = 0
    var y = 0
    var width = 0
    var height = 0
  }

  private static let bytesPerPixel = 4
  /// A patch grows sideways by this many pixels at a time.
  private static let columnStep = 16

  /// Holds the patches' pixels as straight RGBA, one patch after another.
  let file: Descriptor
  private(set) var patches: [Patch]
  /// How much of the file they take.
  private(set) var byteCount: Int
  private let whole: Patch

  /// `file` holds `count` whole frames, which are overwritten. A patch never reaches past the frame that it comes from.
  init(_ file: Descriptor, count: Int, width: Int, height: Int) throws {
    let frameBytes = width * height * Self.bytesPerPixel
    self.file = file
    whole = Patch(width: width, height: height)
    patches = [whole]
    byteCount = frameBytes
    guard count > 1 else { return }
    var before = try file.read(upTo: frameBytes, at: 0)
    for offset in stride(from: frameBytes, to: count * frameBytes, by: frameBytes) {
      let frame = try file.read(upTo: frameBytes, at: offset)
      let patch = change(from: before, to: frame)
      let pixels = pixels(of: patch, in: frame)
      let isInPlace = patch == whole && byteCount == offset
      if !isInPlace { try pixels.withUnsafeBytes { try file.write($0, at: byteCount) } }
      patches.append(patch)
      byteCount += pixels.count
      before = frame
    }
  }

  /// Where some columns of a row lie in a frame's bytes.
  private func bytes(of columns: Range<Int>, inRow row: Int) -> Range<Int> {
    let start = row * whole.width
    return (start + columns.lowerBound) * Self.bytesPerPixel..<(start + columns.upperBound) * Self.bytesPerPixel
  }

  private func change(from before: [UInt8], to frame: [UInt8]) -> Patch {
    func differs(_ columns: Range<Int>, inRow row: Int) -> Bool {
      !frame.matches(before, in: bytes(of: columns, inRow: row))
    }
    let rows = (0..<whole.height).filter { differs(0..<whole.width, inRow: $0) }
    guard let top = rows.first, let bottom = rows.last else { return Patch() }
    var left = whole.width
    var right = 0
    for row in rows {
      while differs(0..<left, inRow: row) { left = max(left - Self.columnStep, 0) }
      while differs(right..<whole.width, inRow: row) { right = min(right + Self.columnStep, whole.width) }
    }
    return Patch(x: left, y: top, width: right - left, height: bottom + 1 - top)
  }

  private func pixels(of patch: Patch, in frame: [UInt8]) -> [UInt8] {
    if patch == whole { return frame }
    var pixels: [UInt8] = []
    pixels.reserveCapacity(patch.width * patch.height * Self.bytesPerPixel)
    for row in patch.y..<patch.y + patch.height {
      pixels += frame[bytes(of: patch.x..<patch.x + patch.width, inRow: row)]
    }
    return pixels
  }
}
