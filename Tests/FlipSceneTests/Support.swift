import FlipScene
import Posix
import Testing

let root = Path.split(Path.split(Path.split(#filePath).folder).folder).folder

func projectFile(_ path: String) throws -> [UInt8] { try Descriptor.reading(root + "/" + path).readAll() }

func job(_ text: String) throws -> Job { try Job(parsing: text.utf8) }

func mistakes(in text: String) -> [Diagnostic] {
  do {
    try Job(parsing: text.utf8).validate()
    return []
  } catch {
    return error.diagnostics
  }
}

/// The layers of a 400×300 canvas at one time. Every image is 800×400 pixels.
func pose(_ layers: String, at time: Double = 0, canvas: String = "") throws -> [PosedLayer] {
  let job = try job(#"{"size": [400, 300], \#(canvas) "layers": [\#(layers)]}"#)
  return Timeline(job, imageSizes: job.assets.map { _ in [800, 400] }).pose(at: time).nodes.flatMap(\.layers)
}

func poseOne(_ layer: String, at time: Double = 0, canvas: String = "") throws -> PosedLayer {
  try #require(try pose(layer, at: time, canvas: canvas).first)
}

extension PosedLayer {
  var face: PosedFace? { if case .face(let face) = content { face } else { nil } }

  /// Where a point of the face, in units of its size, lands in the parent.
  func place(_ x: Double, _ y: Double) -> SIMD2<Double> {
    let point = matrix * SIMD4(x * size.x, y * size.y, 0, 1)
    return point.lowHalf / point.w
  }
}

/// Equal, to within rounding.
func ~= (a: Double, b: Double) -> Bool { abs(a - b) < 1e-4 }
func ~= (a: SIMD2<Double>, b: SIMD2<Double>) -> Bool { a.x ~= b.x && a.y ~= b.y }
