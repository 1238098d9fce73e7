import CCodecs
import FlipPixels

/// What one frame has to write: the pixels in a box that differ from what the canvas held. All of those are opaque,
/// since the canvas is wiped before a frame that makes a pixel clear.
struct GIFUpdate {
  let picture: GIFPicture
  /// The source of what the canvas holds before this frame. Nil when the canvas is empty.
  let before: GIFPicture?
  var box: PixelBox

  /// The part of a row that lies in the box. It must not outlive the update.
  func row(_ y: Int) -> Row {
    Row(pixels: picture.row(y, columns: box.columns), before: before?.row(y, columns: box.columns))
  }

  struct Row {
    let pixels: GIFPicture.Row
    fileprivate let before: GIFPicture.Row?

    func isChanged(at x: Int) -> Bool { pixels[x] != before?[x] ?? .clear }
  }
}

extension flipd_gif_frame {
  /// It must not outlive the update.
  init(_ update: GIFUpdate) {
    self.init(
      pixels: update.picture.pixels, before: update.before?.pixels, width: update.picture.bounds.width,
      box: flipd_box(update.box))
  }
}
