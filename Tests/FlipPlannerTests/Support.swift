import FlipPixels
import FlipScene
import Testing

@testable import FlipPlanner

/// A picture that has a size and no pixels, which is all that planning needs.
final class OutlinePicture: Picture {
  let key: String
  let size: SIMD2<Double>
  let isOpaque: Bool
  let isVector: Bool
  var isFleeting = false
  private(set) var finestLevel = 0

  init(_ key: String, size: SIMD2<Double>, isVector: Bool) {
    self.key = key
    self.size = size
    self.isVector = isVector
    isOpaque = !isVector
    if isVector { finestLevel = finestAffordableLevel }
  }

  func decodedLevel(for level: Int) -> Int { level }

  func decode(level: Int) -> Bitmap {
    Issue.record("planning decoded \(key)")
    return Bitmap(width: 1, height: 1)
  }
}

final class IdlePainter: PlanPainter {
  func pixels(of plan: FramePlan, in area: PixelRect) -> Bitmap {
    Issue.record("planning painted a picture")
    return Bitmap(width: 1, height: 1)
  }
}

/// Plans the frames of a job. An image called `huge…` has 9000×6000 pixels, and any other 600×840.
final class Studio: AssetLibrary {
  private let job: Job
  private let paths: [String]
  private let timeline: Timeline
  private var planner: FramePlanner
  let painter: any PlanPainter = IdlePainter()

  init(_ text: String) throws {
    job = try Job(parsing: text.utf8)
    paths = job.assets.map(\.asset.name)
    timeline = Timeline(job, imageSizes: paths.map { $0.hasPrefix("huge") ? [9000, 6000] : [600, 840] })
    planner = FramePlanner(size: SIMD2(job.size))
  }

  /// A white canvas with these layers.
  convenience init(size: SIMD2<Int> = [320, 240], layers: String) throws {
    try self.init(#"{"size": [\#(size.x), \#(size.y)], "background": "white", "layers": [\#(layers)]}"#)
  }

  /// The plan that follows the last one. Nil when the frame has not changed.
  func next(at time: Double) throws -> FramePlan? {
    let size = SIMD2<Int>(job.size)
    let list = try DisplayList(at: time, shutter: job.shutterSeconds, size: size) { instant in
      try DisplayList(timeline.pose(at: instant), size: size, matte: nil, assets: self, limits: Limits())
    }
    return planner.plan(list)
  }

  /// The plan of a frame that is drawn by itself.
  func alone(at time: Double = 0) throws -> FramePlan {
    planner.invalidate()
    return try #require(try next(at: time))
  }

  func picture(of image: PosedImage) -> any Picture {
    let path = paths[image.asset]
    guard let moment = image.moment else {
      return OutlinePicture(path, size: image.region.size, isVector: path.hasSuffix(".svg"))
    }
    let frame = OutlinePicture("\(path) at \(moment.position)", size: image.region.size, isVector: false)
    frame.isFleeting = true
    return frame
  }

  func picture(of text: Text, in box: SIMD2<Double>, slice: TextSlice?) -> (picture: any Picture, frame: Rect)? {
    (OutlinePicture("text", size: box, isVector: true), Rect(origin: .zero, size: box))
  }

  func shader(_ path: String, uniforms: [String: Transition.Uniform]) -> (
    source: String, samplers: [String: any Picture]
  ) { ("", [:]) }
}

extension Pass {
  var pixelCount: Int { rectangles.reduce(0) { $0 + $1.area.pixelCount } }
  var readsPicture: Bool { inputs.contains { if case .picture = $0.texture { true } else { false } } }

  /// Whether llvmpipe's upright sampler draws it: no rectangle shears or turns its texture.
  var isUpright: Bool {
    isLinear && rectangles.allSatisfy { $0.atTopRight.y == $0.atTopLeft.y && $0.atBottomLeft.x == $0.atTopLeft.x }
  }
}

extension FramePlan {
  var readbacks: [Readback] { steps.compactMap { if case .readBack(let readback) = $0 { readback } else { nil } } }
  var pixelsReadBack: Int { readbacks.flatMap(\.runs).reduce(0) { $0 + $1.pixelCount } }

  func pixels(where counts: (Pass) -> Bool) -> Int { passes.filter(counts).reduce(0) { $0 + $1.pixelCount } }
}
