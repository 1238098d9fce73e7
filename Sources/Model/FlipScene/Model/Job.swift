@_exported import FlipProtocol

/// A value that is made empty and then filled in: `Layer { $0.image = "card.png" }`.
public protocol Buildable {
  /// A value with every default.
  init()
}

extension Buildable {
  /// Makes a value with every default, and lets `build` change it. It throws only what `build` throws.
  public init(_ build: (inout Self) throws -> Void) rethrows {
    self.init()
    try build(&self)
  }
}

/// A canvas, a tree of layers, and where the frames go.
///
/// Each property is the key of the same name in a job file. One that is nil takes the format's default.
/// Its strings are plain text, in which `{{` starts no placeholder.
public struct Job: Hashable, Sendable {
  /// The newest version of the job format that this library reads, and the one that it writes.
  public static let formatVersion = 1

  /// The canvas's width and height, in points.
  public var size: SIMD2<Double>
  /// Pixels per point. 1 by default.
  public var pixelRatio: Double?
  /// Frames a second. 30 by default.
  public var fps: Double?
  /// In seconds. By default the job lasts until its last animation has ended.
  public var duration: Double?
  /// What lies under all layers. Transparent by default.
  public var background: Color?
  /// One viewer for all layers, this far in front of the canvas's centre.
  public var sublayerPerspective: Double?
  /// The shutter's angle, from 0 to 360: a frame is the average over `motionBlur / 360 / fps` seconds. 0 by default.
  public var motionBlur: Double?
  /// The layers on the canvas, painted first to last.
  public var layers: [Layer] = []
  /// Lays the layers out in cells.
  public var grid: Grid?
  /// Sounds, which are mixed into an MP4 or a WebM.
  public var audio: [Audio] = []
  /// `data:` URIs by name. The path of any file that the job reads is looked up here first.
  public var files: [String: String] = [:]
  /// Which frames are written, where, and in what format. With none, a daemon spools PPM frames.
  public var outputs: [Output] = []

  /// The first of `outputs`. Setting it replaces them all.
  public var output: Output? {
    get { outputs.first }
    set { outputs = newValue.map { [$0] } ?? [] }
  }

  /// An empty canvas. Nothing is checked until `validate()`, or until the job is sent.
  public init(size: SIMD2<Double>) { self.size = size }

  /// Makes an empty canvas, and lets `build` fill it. It throws only what `build` throws.
  public init(size: SIMD2<Double>, _ build: (inout Job) throws -> Void) rethrows {
    self.size = size
    try build(&self)
  }

  /// The values that `fps` may have.
  package static let frameRates = 0.001...100_000
  /// The values that `motionBlur` may have.
  package static let shutterAngles = 0.0...360
  package static let defaultFrameRate = 30.0

  /// `pixelRatio`, or its default.
  package var scale: Double { pixelRatio ?? 1 }
  /// `fps`, or its default.
  package var rate: Double { fps ?? Self.defaultFrameRate }
  /// How long the shutter is open for a frame. It is 0 with no motion blur.
  package var shutterSeconds: Double { (motionBlur ?? 0) / Self.shutterAngles.upperBound / rate }

  /// What the job writes, also if it names no output. There is at least one.
  package var writtenOutputs: [Output] { outputs.isEmpty ? [Output()] : outputs }

  /// The pointer of an output, as the job is written out: one stands alone, and several stand in a list.
  package func pointer(ofOutput index: Int) -> String { outputs.count > 1 ? "/outputs/\(index)" : "/output" }

  /// The same job with no path in any output. `plans` are its own, and give the formats that the paths named.
  package func withoutOutputPaths(_ plans: [RenderPlan]) -> Job {
    var job = self
    job.outputs = writtenOutputs
    for plan in plans {
      job.outputs[plan.index].path = nil
      job.outputs[plan.index].format = plan.format
    }
    return job
  }

  /// The job as it would be written with only one of its outputs.
  package func keeping(output index: Int) -> Job {
    var job = self
    let output = writtenOutputs[index]
    job.output = output
    job.pixelRatio = output.pixelRatio ?? pixelRatio
    job.fps = output.fps ?? fps
    return job
  }
}
