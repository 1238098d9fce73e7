import FlipJSON
import FlipProtocol
import FlipScene

/// Questions about a job that only a worker can answer, since it links the decoders.
package struct Probe: Codable, Sendable {
  /// A file to look at.
  package struct Item: Codable, Sendable {
    package var kind: Asset.Kind
    package var location: Location
    package var pages: ClosedRange<Int>?

    package init(kind: Asset.Kind, location: Location, pages: ClosedRange<Int>? = nil) {
      self.kind = kind
      self.pages = pages
      self.location = location
    }
  }

  /// A job whose files have been looked at already.
  package struct ExaminedJob: Codable, Sendable {
    package var text: String
    package var setup: JobSetup

    package init(text: [UInt8], setup: JobSetup) {
      self.text = String(decoding: TextDecoding.utf8(from: text), as: UTF8.self)
      self.setup = setup
    }
  }

  package var items: [Item] = []
  /// Set to have some of a job's frames held against the limit `spaceCuts`.
  package var scene: ExaminedJob?
  /// Set to ask how few colours a job's GIF can do with.
  package var gif: ExaminedJob?
  package var textProbe = TextProbe()
  /// Set to ask which fonts are installed.
  package var surveysFonts = false
  package var slide: SlideProbe?
  /// Whether to decode images to their end, and not only their headers.
  package var isThorough: Bool
  package var limits: Limits

  package init(isThorough: Bool, limits: Limits) {
    self.isThorough = isThorough
    self.limits = limits
  }

  /// What is to blame if the probe takes too long or kills its worker.
  package var subject: String {
    if surveysFonts { return "loading the installed fonts" }
    if scene != nil { return "laying out the job's frames" }
    if gif != nil { return "drawing the job's frames" }
    return textProbe.fonts.isEmpty ? "one of the job's files" : "setting the job's text"
  }
}

/// The answers to a `Probe`.
package struct ProbeResult: Codable, Sendable {
  /// What a worker makes of one file.
  package enum Finding: Codable, Sendable {
    case usable(AssetInfo)
    case unusable(Problem)
  }

  /// One for each item.
  package var findings: [Finding] = []
  package var textFindings = TextFindings()
  /// Set when the probe `surveysFonts`.
  package var fonts: FontSurvey?
  /// Why the scene cannot be drawn.
  package var refusal: Problem?
  /// The lowest `quality` at which the `gif` loses no colour that shows. Nil for one as colourful as a photo.
  package var lowestFaithfulQuality: Int?
  /// Set when the probe has a `slide`.
  package var slide: SlideFinding?

  package init() {}
}

extension Probe {
  /// A probe of a job's shared spaces. Nil when the largest has too few turned layers to be likely to pass the limit
  /// `spaceCuts`.
  package init?(spacesWithTurnedLayers counts: [Int], text: [UInt8], setup: JobSetup) {
    // Each of n planes is cut by the others into at most n² ÷ 2 pieces.
    let turned = Double(counts.max() ?? 0)
    guard turned * turned * turned / 2 > setup.limits[.spaceCuts] else { return nil }
    self.init(isThorough: false, limits: setup.limits)
    scene = ExaminedJob(text: text, setup: setup)
  }
}
