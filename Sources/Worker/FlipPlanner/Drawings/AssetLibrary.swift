import FlipPixels
import FlipScene

/// Gives the planner a job's images, clips, texts and shaders. It is a protocol so that the planner needs neither files
/// nor decoders, and its tests can use pictures that have a size and no pixels.
package protocol AssetLibrary: AnyObject {
  /// Paints the pictures that are made of drawings.
  var painter: any PlanPainter { get }

  /// The part of an image, of a page or of a clip's frame that a face shows.
  func picture(of image: PosedImage) throws -> any Picture
  /// A text set in a box, or a slice of it, and the place of its picture in that box. Nil when it leaves no ink.
  func picture(of text: Text, in box: SIMD2<Double>, slice: TextSlice?) throws -> (picture: any Picture, frame: Rect)?
  /// The shader with its uniforms filled in, and the images for its samplers.
  func shader(_ path: String, uniforms: [String: Transition.Uniform]) throws -> (
    source: String, samplers: [String: any Picture]
  )
}

/// A picture that can be compared: two are equal when they have the same pixels.
struct PictureReference: Hashable {
  let picture: any Picture

  static func == (a: Self, b: Self) -> Bool { a.picture === b.picture || a.picture.key == b.picture.key }

  func hash(into hasher: inout Hasher) { hasher.combine(picture.key) }
}
