import CCodecs

/// What a piece has written so far, by which its later frames leave out more pixels.
final class GIFCanvas {
  let planes: flipd_gif_canvas
  private let last: GIFPicture

  /// `last` is the piece's last frame.
  init(endingWith last: GIFPicture) {
    self.last = last
    let count = last.bounds.width * last.bounds.height
    func emptyPlane() -> UnsafeMutablePointer<UInt32> {
      let plane = UnsafeMutablePointer<UInt32>.allocate(capacity: count)
      plane.initialize(repeating: 0, count: count)
      return plane
    }
    planes = flipd_gif_canvas(shown: emptyPlane(), sources: emptyPlane(), last: last.pixels)
  }

  deinit {
    planes.shown.deallocate()
    planes.sources.deallocate()
  }
}
