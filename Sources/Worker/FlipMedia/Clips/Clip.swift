import FlipPixels
import FlipWire

/// Gives a clip's frames, upright and in sRGB. A frame has the same bytes whichever were asked for before it.
protocol ClipDecoder: AnyObject {
  /// The bytes of memory that it holds outside this process.
  var memory: Int { get }

  /// It is quickest for frames in rising order. It may fill `spare`, which has the clip's size, and return that.
  func frame(_ index: Int, reusing spare: Bitmap?) throws -> Bitmap
}

/// A clip that has been examined.
package struct Clip {
  let info: AssetInfo
  let frames: FrameTimes
  private let open: () throws -> AssetFile

  /// Nil for an asset that is no clip. `open` gives its file.
  package init?(_ info: AssetInfo, open: @escaping () throws -> AssetFile) {
    guard let frames = info.media?.frames else { return nil }
    self.info = info
    self.frames = frames
    self.open = open
  }

  var size: SIMD2<Int> { SIMD2(info.size) }

  /// It opens nothing until it is asked for a frame.
  func decoder(threads: Int) -> any ClipDecoder {
    guard let picture = info.media?.picture else { return AnimationDecoder(open: open) }
    return VideoDecoder(picture, frames: frames, threads: threads, open: open)
  }
}
