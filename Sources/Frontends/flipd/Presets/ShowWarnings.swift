import FlipProtocol
import FlipScene
import FlipWire

// The engine warns in terms of a job, which the user of `flip` and `pan` has never seen.
extension Slideshow {
  /// The engine's advice for a job, and what takes its place for a command line.
  private static let remedies = [
    (job: "give them \"shrink\": true", show: "shorten those captions")
  ]

  /// The engine's warnings about the draft's job, in terms of files and captions. Each comes once, although the first
  /// slide is in the job twice, and none repeats one of the draft's.
  func reword(_ warnings: [String], about draft: Draft) -> [String] {
    var texts: [String: Text] = [:]
    draft.job.forEachFace { face, pointer in texts[pointer + "/text"] = face.text }
    var said = Set(draft.warnings)
    return warnings.flatMap { reword($0, texts: texts) }.filter { said.insert($0).inserted }
  }

  /// `texts` has each caption by its pointer.
  private func reword(_ warning: String, texts: [String: Text]) -> [String] {
    let pointer = warning.hasPrefix("/layers/") ? String(warning.prefix { $0 != ":" }) : ""
    if let text = texts[pointer] {
      // Only a caption with a word too long for a line is kept from shrinking.
      let sufferers = slides.filter { $0.caption.map(CaptionDirection.text)?.string == text.string }
      return sufferers.map { text.shrink ? $0.warningOfLongCaption : $0.warningOfLongWord }
    }
    let rest = pointer.isEmpty ? warning : String(warning.dropFirst(pointer.count + ": ".count))
    guard let remedy = Self.remedies.first(where: { rest.hasSuffix($0.job) }) else { return [rest] }
    return [String(rest.dropLast(remedy.job.count)) + remedy.show]
  }

  /// `faces` has the size of each slide's face.
  func captionWarnings(in faces: [SIMD2<Double>], room: SIMD2<Double>) -> [String] {
    zip(slides, faces).compactMap { slide, face in
      guard let caption = slide.caption, !CaptionStyle(of: caption, on: face, room: room).isLegible else { return nil }
      return slide.warningOfLongCaption
    }
  }
}

extension Slideshow.Slide {
  fileprivate var warningOfLongCaption: String {
    "the caption of \(Problem.quote(path: path)) is too long to read at this size; shorten it"
  }

  fileprivate var warningOfLongWord: String {
    "the caption of \(Problem.quote(path: path)) has a word that is longer than a line; shorten it, or put a space in it"
  }
}
