import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import Hashing
import Posix

/// What the gallery's page needs to play one output.
struct GalleryPreview: Sendable {
  let json: JSON

  init(of output: PlannedJob.Target, from folder: String) {
    let plan = output.plan
    let pattern = output.pattern.relative(from: folder)
    guard plan.fileCount > 1 else {
      let url = Self.url(pattern.path(number: plan.frames.firstNumber))
      json = .object([plan.format.isVideo ? "video" : "image": .string(url)])
      return
    }
    let digits = pattern.path(number: 0).utf8.count - pattern.prefix.utf8.count - pattern.suffix.utf8.count
    json = .object([
      "prefix": .string(Self.url(pattern.prefix)), "suffix": .string(Self.url(pattern.suffix)),
      "digits": .integer(digits), "first": .integer(plan.frames.firstNumber), "count": .integer(plan.fileCount),
      "fps": .number(plan.frames.rate),
    ])
  }

  /// With all but slashes escaped, no name can be read as a scheme, a query or a fragment.
  private static func url(_ path: String) -> String {
    path.utf8.split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false)
      .map { String(decoding: $0, as: UTF8.self).percentEncoded }.joined(separator: "/")
  }
}

extension PlannedJob {
  private static let mostThumbnailFrames = 24
  private static let nameDigits = 16

  /// The same scene, small, in a format that browsers show. Its name depends only on the output, so galleries in one
  /// folder share their pictures.
  func thumbnail(of original: Target, in galleryFolder: String) throws(Problem) -> PlannedJob {
    let count = min(original.plan.frames.count, Self.mostThumbnailFrames)
    let digest = Digest(of: original.pattern.relative(from: galleryFolder).text)
    let name = digest.hex.prefix(Self.nameDigits) + (count > 1 ? ".webp" : ".png")
    let path = Path.resolve("flipd-pictures/" + name, in: galleryFolder)
    let choice = OutputChoice.thumbnail(ofOutput: original.plan.index, path: path, frameCount: count)
    return try PlannedJob(read.request.choosing(choice), limits: read.limits)
  }
}
