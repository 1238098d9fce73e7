import CFaces
import FlipWire

/// Finds faces that are turned toward the camera, or up to about half way to the side.
package enum FaceDetector {
  /// A picture is searched at this many pixels, which decides the time. dlib finds faces from about 70 pixels wide, and
  /// so from a fourteenth of a photo's longer side.
  private static let searchedPixels = 700_000.0
  /// A copy that is a little smaller than that loses no face, and may be decoded at half the size.
  package static let leastPixels = searchedPixels / 2
  /// dlib calls a score above 0 a face. Down to this one, about half of what it finds is.
  private static let leastDoubtfulScore = -0.45
  private static let mostFaces = 256
  /// The side of the window that dlib searches with.
  private static let leastSide = 80.0

  package static func faces(in picture: SmallCopy) throws -> [SlideFacts.FaceBox] {
    let scale = (searchedPixels / (picture.size.x * picture.size.y)).squareRoot()
    let size = (picture.size * scale).rounded(.up)
    guard size.min() >= leastSide else { return [] }
    let grey = try picture.grey(size: SIMD2(size))
    var found: [flipd_face] = []
    try grey.forEachStrip(rows: grey.height) { pixels, _ in
      found = [flipd_face](unsafeUninitializedCapacity: mostFaces) { faces, count in
        let bytes = pixels.bindMemory(to: UInt8.self).baseAddress
        count = Int(
          flipd_find_faces(
            bytes, Int32(grey.width), Int32(grey.height), leastDoubtfulScore, faces.baseAddress, Int32(mostFaces)))
      }
    }
    return found.map { face in
      .init(origin: [face.left, face.top] / size, size: [face.width, face.height] / size, isDoubtful: face.score < 0)
    }
  }
}
