import FlipMedia
import FlipProtocol
import FlipScene
import FlipWire

/// Sets a job's texts, for posing and for drawing.
///
/// A timeline has to be `Sendable`, but a worker poses and draws on one thread, and only that one uses this.
final class JobTexts: TextMeasurer, @unchecked Sendable {
  private let fonts: FontStore
  /// Of the installed fonts with which the job began.
  private let fontsDigest: String
  private let fontFiles: [String: JobAsset]
  private var cache = TextCache()

  init(fonts: FontStore, setup: JobSetup, inputs: [JobAsset]) {
    self.fonts = fonts
    fontsDigest = setup.fonts
    fontFiles = Dictionary(inputs.filter { $0.asset.kind == .font }.map { ($0.asset.name, $0) }) { first, _ in first }
  }

  func beginFrame() { cache.beginFrame() }

  /// Nil when the box is empty.
  func set(_ text: Text, in box: SIMD2<Double>) throws -> SetText? {
    let set = try cache.set(text, in: box) { [fonts, fontFiles, fontsDigest] in
      let found = try fonts.fonts(of: text) { font in
        guard let input = fontFiles[font] else { return nil }
        return try fonts.file(input.info.stamp) { try input.open { $0 } }
      }
      if found.survey.digest != fontsDigest { throw Problem.fontsChanged }
      return found
    }
    if set?.usesChangedFont == true { throw Problem.fontsChanged }
    return set
  }

  /// A text that cannot be set is posed whole, and drawing it then tells why.
  func parts(of text: Text, in box: SIMD2<Double>) -> [TextPart]? { try? set(text, in: box)?.parts }
}
