import FlipJSON
import Testing

@testable import FlipScene

@Suite struct TextTests {
  @Test func everyKeyIsReadAsItWasWritten() {
    let span = Text.Span("<b>", font: "a.ttf", size: 30, weight: 700, italic: false, color: .white)
    let text = Text(spans: [span, Text.Span("b")]) { text in
      text.italic = true
      text.outline = Text.Outline(width: 2, color: .white)
      text.letterSpacing = -1
      text.lineHeight = 1.5
      text.verticalAlign = .bottom
      text.padding = [1, 2]
      text.maxLines = 3
      text.shrink = true
      text.box = Text.Box(color: .white, padding: [3, 4], cornerRadius: 5)
      text.language = "zh-Hant"
      text.direction = .rightToLeft
      text.number = 1.5
      text.decimals = 2
      text.point = ","
      text.thousands = "."
      text.reveal = Text.Reveal { reveal in
        reveal.by = .line
        reveal.stagger = 1
        reveal.start = 2
        reveal.delay = 3
        reveal.duration = 4
        reveal.easing = .linear
        reveal.from = Values { $0.opacity = 0.5 }
      }
    }
    #expect(Text(json: text.json) == text)
    #expect(Set(text.json.members?.map(\.key) ?? []) == Set(Keys.text).subtracting(["string"]))
  }

  @Test(arguments: [Text.Shrinking.auto, .always, .never]) func shrinkHasThreeValues(shrinking: Text.Shrinking) {
    #expect(Text(json: Text("a") { $0.shrinking = shrinking }.json)?.shrinking == shrinking)
  }

  /// Batch records hold a hash of these keys.
  @Test func aPlainTextIsWrittenWithNoOtherKeys() {
    let keys = Text("a") { $0.shrink = true }.json.members?.map(\.key)
    #expect(keys == ["string", "font", "size", "weight", "color", "align", "shrink"])
  }

  @Test func aStringBesideSpansIsAMistake() {
    #expect(Text(json: Text("a") { $0.spans = [Text.Span("b")] }.json) == nil)
  }
}
