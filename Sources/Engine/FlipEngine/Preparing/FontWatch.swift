import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Knows which fonts are installed, and has all workers replaced when those change.
///
/// A worker keeps the fonts that it first loaded, since its libraries cannot forget one. Asking costs a look at a few
/// dozen folders and files, and a worker is needed only when one of those has changed.
final class FontWatch: Sendable {
  /// While fonts are being installed, a survey may be out of date as soon as it is made.
  private static let mostSurveys = 3

  private let latest = Monitor<FontSurvey?>(nil)
  /// Held through a survey, so that callers who notice one change have the workers replaced once.
  private let surveying = Monitor(())

  /// What changes when the fonts do. Empty until a job has needed fonts.
  var sources: FileStamps { latest.value?.sources ?? FileStamps() }

  /// The digest of the fonts as they are now.
  func digest(on engine: Engine, for user: UInt32) throws -> String {
    if let digest = currentDigest { return digest }
    return try surveying.withLock { _ in
      for _ in 0..<Self.mostSurveys {
        if let digest = currentDigest { return digest }
        if latest.value != nil { engine.post { $0.tell(.fontsChanged) } }
        var probe = Probe(isThorough: false, limits: engine.limits)
        probe.surveysFonts = true
        guard let survey = try engine.probe(probe, for: user).fonts else {
          throw Problem(.internalError, "fontconfig did not start")
        }
        latest.withLock { $0 = survey }
      }
      return latest.value?.digest ?? ""
    }
  }

  /// Forces a new survey, after a worker has reported that its fonts do not have this digest.
  func distrust(_ digest: String) {
    latest.withLock { survey in if survey?.digest == digest { survey?.sources.outdate() } }
  }

  private var currentDigest: String? { latest.value.flatMap { $0.sources.renewed == $0.sources ? $0.digest : nil } }
}

extension Engine {
  /// A digest of the installed fonts, which is the same on machines that have the same.
  package func fontsDigest(for user: UInt32 = 0) throws -> String { try fonts.digest(on: self, for: user) }
}

extension PreparedJob {
  /// The job for the fonts that are installed now. Nil if they are those that it was checked with. Throws if they lack
  /// something that it needs.
  func recheckedForNewFonts(on engine: Engine) throws -> PreparedJob? {
    guard !setup.fonts.isEmpty else { return nil }
    var renewed = self
    renewed.setup.fonts = try engine.fontsDigest(for: user)
    guard renewed.setup.fonts != setup.fonts else { return nil }
    let job = try Job(Job.document(text, limits: .widest), limits: .widest)
    _ = try TextCheck(job, plans: outputs.map(\.plan), setup: setup).run { try engine.probe($0, for: user) }
    return renewed
  }
}
