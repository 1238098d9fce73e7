import FlipPixels
import Posix

/// Frames as the page gets them: the first whole, and of each other only the rectangle that has changed.
///
/// Playing spends most of its time in the browser, which takes in pixels and shows them. A moving card often leaves
/// most of a frame as it was, so this saves much of that time.
struct PatchedRun {
  /// A rectangle of a frame, in pixels. It is empty when nothing has changed.
  struct Patch: Encodable, Equatable {
    var x = 0
    var y = 0
    var width = 0
    var height = 0
  }

  /// Holds the patches' pixels as straight RGBA, one patch after another.
  let file: Descriptor
  private(set) var patches: [Patch]
  /// How much of the file they take.
  private(set) var byteCount: Int

  /// `file` holds `count` whole frames, and the patches are written over them. A patch is never larger than its frame,
  /// so it overwrites no frame that is still to be read.
  init(_ file: Descriptor, count: Int, width: Int, height: Int) throws {
    let frameBytes = width * height * Pixels.rgba
    self.file = file
    patches = [Patch(width: width, height: height)]
    byteCount = frameBytes
    guard count > 1 else { return }
    var before = try Frame(bytes: file.read(upTo: frameBytes, at: 0), width: width, height: height)
    for offset in stride(from: frameBytes, to: count * frameBytes, by: frameBytes) {
      let frame = try Frame(bytes: file.read(upTo: frameBytes, at: offset), width: width, height: height)
      let box = frame.box(differingFrom: before)
      let pixels = frame.bytes(in: box)
      let isInPlace = pixels.count == frameBytes && byteCount == offset
      if !isInPlace { try pixels.withUnsafeBytes { try file.write($0, at: byteCount) } }
      patches.append(Patch(x: box.left, y: box.top, width: box.width, height: box.height))
      byteCount += pixels.count
      before = frame
    }
  }
}

/// A whole frame of RGBA.
private struct Frame {
  let bytes: [UInt8]
  let width: Int
  let height: Int

  func box(differingFrom other: Frame) -> PixelBox {
    withPixels { own in
      other.withPixels { own.box(differingFrom: $0, within: own.bounds) }
    }
  }

  /// The rows of a box, one after another.
  func bytes(in box: PixelBox) -> [UInt8] {
    guard !box.isEmpty else { return [] }
    return withPixels { frame in
      if box == frame.bounds { return bytes }
      let part = frame.cropped(to: box)
      var rows: [UInt8] = []
      rows.reserveCapacity(part.width * part.height * part.channels)
      for y in 0..<part.height { rows += part.row(y) }
      return rows
    }
  }

  private func withPixels<Result>(_ body: (Pixels) -> Result) -> Result {
    bytes.withUnsafeBytes { body(Pixels($0, width: width, height: height, channels: Pixels.rgba)) }
  }
}
