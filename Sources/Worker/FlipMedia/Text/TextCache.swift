import FlipScene

/// The texts that a job has set. It keeps all of the last frame's, however many, and a bounded amount of older ones.
package struct TextCache {
  private struct Key: Hashable {
    let text: Text
    let box: SIMD2<Double>
  }

  private final class Entry {
    let text: SetText?
    var lastFrame = 0

    init(_ text: SetText?) { self.text = text }
  }

  /// Old texts go once this many bytes of text are new. A layer whose size is animated sets its text in every frame.
  private static let bytesBetweenSweeps = 256 << 10
  /// A layout or a span takes as much memory for itself as for this many bytes of text.
  private static let overhead = 128

  private var entries: [Key: Entry] = [:]
  private var frame = 0
  private var newBytes = 0

  /// An empty cache.
  package init() {}

  /// Ends the last frame, and drops what it did not use if that is due.
  package mutating func beginFrame() {
    if newBytes > Self.bytesBetweenSweeps {
      entries = entries.filter { [frame] in $0.value.lastFrame == frame }
      newBytes = 0
    }
    frame += 1
  }

  /// A text set in a box. Nil when the box is empty.
  package mutating func set(_ text: Text, in box: SIMD2<Double>, fonts: () throws -> TextFonts) rethrows -> SetText? {
    let key = Key(text: text, box: box)
    if let known = entries[key] {
      known.lastFrame = frame
      return known.text
    }
    let entry = Entry(SetText(text, in: box, fonts: try fonts()))
    entry.lastFrame = frame
    entries[key] = entry
    newBytes += text.spans.reduce(text.string.utf8.count + Self.overhead) { $0 + $1.string.utf8.count + Self.overhead }
    return entry.text
  }
}
