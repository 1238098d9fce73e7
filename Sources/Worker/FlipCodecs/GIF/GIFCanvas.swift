import CCodecs

/// The colour that a piece has given each pixel so far, and that pixel's source at the time. With these, a later frame
/// can leave out a pixel that has changed but already shows a near enough colour.
final class GIFCanvas {
  let planes: flipd_gif_canvas
  private let last: GIFPicture

  /// `last` is the piece's last frame, which tells whether a pixel will change again.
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
