import FlipProtocol
import FlipScene
import FlipWire

// The engine warns in terms of a job, which the user of `flip` and `pan` has never seen.
extension Slideshow {
  /// The engine's warnings about the draft's job, in terms of files and captions. Each comes once, although the first
  /// slide is in the job twice, and none repeats one of the draft's.
  package func reword(_ warnings: [Diagnostic], about draft: PresetJob) -> [Diagnostic] {
    var captions: [String: Text] = [:]
    draft.job.forEachFace { face, pointer in captions[pointer + "/text"] = face.text }
    var said = Set(draft.warnings)
    let reworded = warnings.flatMap { reword($0, caption: $0.pointer.flatMap { captions[$0] }) }
    return reworded.filter { said.insert($0).inserted }
  }

  /// `caption` is the text that the warning is about, if there is one.
  private func reword(_ warning: Diagnostic, caption: Text?) -> [Diagnostic] {
    if let caption {
      // Only a caption with a word too long for a line is kept from shrinking.
      let affected = slides.filter { $0.caption.map(CaptionDirection.text)?.string == caption.string }
      if affected.isEmpty {
        return [.warning(.textDoesNotFit, "the text of --title or --end does not fit", remedy: "shorten it")]
      }
      return affected.map { caption.shrink ? $0.warningOfLongCaption : $0.warningOfLongWord }
    }
    var reworded = warning.moved(to: nil)
    if warning.code == .manyTextsDoNotFit { reworded.remedy = "shorten those captions" }
    return [reworded]
  }

  /// `faces` has the size of each slide's face.
  func captionWarnings(in faces: [SIMD2<Double>], room: SIMD2<Double>) -> [Diagnostic] {
    zip(slides, faces).compactMap { slide, face in
      guard let caption = slide.caption, !CaptionStyle(of: caption, on: face, room: room).isLegible else { return nil }
      return slide.warningOfLongCaption
    }
  }
}

extension Slideshow.Slide {
  fileprivate var warningOfLongCaption: Diagnostic {
    warning(thatCaption: "is too long to read at this size", remedy: "shorten it")
  }

  fileprivate var warningOfLongWord: Diagnostic {
    warning(thatCaption: "has a word that is longer than a line", remedy: "shorten it, or put a space in it")
  }

  private func warning(thatCaption fault: String, remedy: String) -> Diagnostic {
    .warning(.textDoesNotFit, "the caption of \(quotedPath) \(fault)", remedy: remedy)
  }
}
