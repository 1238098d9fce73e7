import FlipPixels

/// Narrows the renderer's tiles down to the pixels that changed, by keeping a copy of the last frame.
struct ChangeTracker {
  private var last: [UInt8]?

  init(previous: Pixels?) {
    last = previous.map { Array($0.bytes) }
  }

  /// Takes the next frame, and returns the box around what differs from the frame before. That is all of a first frame,
  /// and nil if nothing differs.
  mutating func advance(to frame: Pixels, within changed: PixelBox?) -> PixelBox? {
    guard last != nil else {
      last = Array(frame.bytes)
      return frame.bounds
    }
    guard let changed else { return nil }
    return last?.withUnsafeMutableBytes { last in
      let before = Pixels(.init(last), width: frame.width, height: frame.height, channels: frame.channels)
      let box = frame.box(differingFrom: before, within: changed)
      guard !box.isEmpty else { return nil }
      let changedRows = box.top * frame.stride..<box.bottom * frame.stride
      let target = UnsafeMutableRawBufferPointer(rebasing: last[changedRows])
      target.copyMemory(from: UnsafeRawBufferPointer(rebasing: frame.bytes[changedRows]))
      return box
    }
  }
}

extension PixelBox {
  /// GIF and APNG have no empty frames, so a frame in which nothing changes is written as this one pixel.
  static let topLeftPixel = PixelBox(width: 1, height: 1)
}
