import FlipScene
import Posix

/// Where an asset's bytes are.
package enum Location: Codable, Hashable, Sendable {
  case file(String, PathRules)
  case dataURI(String)

  /// Nil for bytes that are in the job.
  package var path: String? { if case .file(let path, _) = self { path } else { nil } }
}

extension Job {
  /// The location of an asset whose bytes are in the job.
  package func carried(_ asset: Asset) -> Location { .dataURI(dataURI(of: asset) ?? "") }
}

/// What a worker found in an asset's header.
package struct AssetInfo: Codable, Hashable, Sendable {
  /// How many numbers a sampler takes, which tells it from other uniforms.
  package static let numbersOfSampler = 0

  /// Differs whenever the bytes do.
  package var stamp: String
  /// An image's or a clip's upright size in pixels.
  package var size = SIMD2<Double>.zero
  package var isOpaque = false
  package var isVector = false
  /// Whether it is an SVG that needs the installed fonts.
  package var hasText = false
  /// A shader's uniforms, with how many numbers each takes.
  package var uniforms: [String: Int] = [:]
  /// Set for a clip or a sound.
  package var media: MediaInfo?
  /// Set for a PDF, and for any image of which the job asks for pages.
  package var pages: PageInfo?
  /// What is not drawn as the file asks. Each is a sentence without its subject, the asset's name: "is animated".
  package var warnings: [String] = []

  package init(stamp: String) { self.stamp = stamp }
}

/// What a worker found of a file's pages.
package struct PageInfo: Codable, Hashable, Sendable {
  /// Of the whole file.
  package let count: Int
  package let isPDF: Bool
  /// The upright size of each page that the job asks for and the file has. There is at least one.
  package let sizes: [SIMD2<Double>]

  package init(count: Int, isPDF: Bool, sizes: [SIMD2<Double>]) {
    self.count = count
    self.isPDF = isPDF
    self.sizes = sizes
  }
}

/// Where a worker puts frames.
package enum FrameTarget: Codable, Sendable {
  /// Each frame is a file of its own.
  case files(PathPattern, PathRules)
  /// Frame `i` goes to slot `i % count` of the open file.
  case slots(count: Int)
  /// The one frame, encoded, is all of the open file.
  case whole
  /// Each run is a piece of an animation, and goes back with the reply.
  case pieces
}

/// What a worker needs beside a job's text.
package struct JobSetup: Codable, Sendable {
  /// For each of the job's assets: where it is, unless the job carries it, and what the probe found.
  package var locations: [Location?] = []
  package var assets: [AssetInfo] = []
  package var limits: Limits
  /// Whether the job has a `preserve3D` layer.
  package var hasSharedSpaces = false
  /// The digest of the installed fonts in which all frames are to be drawn. Empty for a job that uses none.
  package var fonts = ""
  /// The pointers of the faces that have a text and an animated size.
  package var resizedFaces: [String] = []
  /// By the pointer of its face, how many parts each reveal has whose count depends on wrapping.
  package var partCounts: [String: Int] = [:]
  /// Whether more frames of the same job are likely to follow as a job of their own, as in a preview.
  package var isExcerpt = false
  /// Which of the job's outputs is drawn.
  package var output = 0
  /// Whether that output has a file for each frame.
  package var hasFilePerFrame: Bool
  /// The lowered settings with which the output is to meet its `maxBytes`.
  package var reduction: Reduction?
  package var target = FrameTarget.whole
  /// Tells this job's temporary files from those of others.
  package var tag = ""
  /// The output's name for messages.
  package var outputName = ""

  package init(limits: Limits, hasFilePerFrame: Bool) {
    self.limits = limits
    self.hasFilePerFrame = hasFilePerFrame
  }

  /// Tells the temporary file of one frame from all others.
  package func tag(ofFrame index: Int) -> String { "\(tag)-\(index)" }
}
