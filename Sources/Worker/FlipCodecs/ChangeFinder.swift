import CCodecs

/// Narrows the renderer's tiles down to the pixels that changed, by keeping a copy of the last frame.
struct ChangeFinder {
  private var last: [UInt8]?

  init(previous: Pixels?) {
    last = previous.map { Array($0.bytes) }
  }

  /// The box around what differs from the frame before: all of a first frame, and nil if nothing does.
  mutating func box(of frame: Pixels, within changed: ChangedArea?) -> flipd_box? {
    let image = frame.image
    guard last != nil else {
      last = Array(frame.bytes)
      return image.bounds
    }
    guard let changed else { return nil }
    return last?.withUnsafeMutableBytes { last in
      var before = image
      before.bytes = UnsafePointer(last.baseAddress?.assumingMemoryBound(to: UInt8.self))
      let box = flipd_difference(image, before, flipd_box(changed, in: image))
      guard !box.isEmpty else { return nil }
      let rows = box.top * image.stride..<box.bottom * image.stride
      UnsafeMutableRawBufferPointer(rebasing: last[rows]).copyMemory(from: .init(rebasing: frame.bytes[rows]))
      return box
    }
  }
}
