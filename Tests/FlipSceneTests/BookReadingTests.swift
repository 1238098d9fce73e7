import FlipScene
import Testing

private func text(layer keys: String) -> String { #"{"size": [8, 8], "layers": [{\#(keys)}]}"# }

/// The keys of books, pages and bends.
@Suite struct BookReadingTests {
  @Test func everyKeyIsReadAndWrittenBack() throws {
    let written = """
      {"size": [8, 8], "layers": [
        {"bend": -40, "bendAxis": 90, "shade": 0.5, "image": "a.pdf", "page": 3, "back": {"image": "a.tif", "page": 2}},
        {"book": {"pages": ["a.png", {"image": "a.pdf", "page": 2}], "range": [2, 9], "binding": "top", "cover": "none",
          "turned": 1.5, "hold": 0, "duration": 2, "close": false, "gutter": 0},
         "animations": [{"to": {"book": {"turned": 3}}}]}]}
      """
    var book = Book(.faces([Face { $0.image = "a.png" }, Face { ($0.image, $0.page) = ("a.pdf", 2) }]))
    (book.range, book.binding, book.cover, book.turned) = (2...9, .top, .open, 1.5)
    (book.hold, book.duration, book.close, book.gutter) = (0, 2, false, 0)
    let read = try job(written)
    let (sheet, placement) = (read.layers[0], read.layers[0].placement)
    #expect(placement.bend == -40 && placement.bendAxis == 90 && placement.shade == 0.5)
    #expect(sheet.front.page == 3 && sheet.back?.page == 2)
    #expect(read.layers[1].book == book)
    #expect(read.layers[1].front.animations[0].to?.book == Book.Changes(turned: 3))
    #expect(try job(read.encoded()) == read)
  }

  @Test(arguments: [#""a.pdf""#, #"["a.png", {"text": "2"}]"#])
  func thePagesAloneAreABook(pages: String) throws {
    #expect(try job(text(layer: #""book": \#(pages)"#)) == job(text(layer: #""book": {"pages": \#(pages)}"#)))
  }

  @Test func onlyThePagesInTheRangeAreOpened() throws {
    let read = try job(text(layer: #""book": {"pages": ["a.png", "b.png", "c.png"], "range": [2, 2]}"#))
    #expect(read.assets.map(\.asset.name) == ["b.png"])
  }

  @Test(arguments: [
    (#""bend": 361"#, "/bend", "360"),
    (#""shade": -0.1"#, "/shade", "0"),
    (#""bendAxis": "x""#, "/bendAxis", "number"),
    (#""bend": 9, "thickness": 2"#, "/thickness", #""bend""#),
    (#""backdropBlur": 2, "animations": [{"to": {"bend": 9}}]"#, "/backdropBlur", #""bend""#),
    (#""bend": 9, "animations": [{"to": {"thickness": 2}}]"#, "/animations/0/to/thickness", #""bend""#),
    (#""bend": 9, "animations": [{"transition": "cubeFromLeft"}]"#, "/animations/0/transition", #""bend""#),
    (#""preserve3D": true, "layers": [{"bend": 9}]"#, "/layers/0/bend", #""preserve3D""#),
    (#""preserve3D": true, "shade": 1"#, "/shade", "preserve3D"),
    (#""preserve3D": true, "book": "a.pdf""#, "/book", "preserve3D"),
    (#""page": 2"#, "/page", #""image""#),
    (#""image": "a.pdf", "page": 0"#, "/page", "1"),
    (#""image": "a.pdf", "page": 1.5"#, "/page", "whole"),
    (#""book": {}"#, "/book", #""pages" is missing"#),
    (#""book": 3"#, "/book", "a PDF or a folder"),
    (#""book": {"pages": []}"#, "/book/pages", "empty"),
    (#""book": {"pages": [3]}"#, "/book/pages/0", "a path or a face"),
    (#""book": {"pages": [{"rotateY": 9}]}"#, "/book/pages/0/rotateY", "a page is a face"),
    (#""book": {"pages": "a.pdf", "range": [3, 2]}"#, "/book/range", "before it starts"),
    (#""book": {"pages": "a.pdf", "range": [0, 2]}"#, "/book/range/0", "1"),
    (#""book": {"pages": ["a.png"], "range": [2, 3]}"#, "/book/range", "1 page"),
    (#""book": {"pages": "a.pdf", "binding": "bottom"}"#, "/book/binding", "top"),
    (#""book": {"pages": "a.pdf", "cover": "sofft"}"#, "/book/cover", #""soft""#),
    (#""book": {"pages": "a.pdf", "turned": -1}"#, "/book/turned", "0"),
    (#""book": {"pages": "a.pdf", "hold": -1}"#, "/book/hold", "0"),
    (#""book": {"pages": "a.pdf", "duration": 0}"#, "/book/duration", "0.001"),
    (#""book": {"pages": "a.pdf", "close": 3}"#, "/book/close", "true"),
    (#""book": {"pages": "a.pdf", "gutter": 2}"#, "/book/gutter", "1"),
    (#""book": {"pages": "a.pdf", "guter": 1}"#, "/book/guter", #""gutter""#),
    (#""animations": [{"to": {"book": {"turned": 1}}}]"#, "/animations/0/to/book", "no book"),
    (#""book": "a.pdf", "animations": [{"to": {"book": {"hold": 1}}}]"#, "/animations/0/to/book/hold", "animated"),
    (#""book": "a.pdf", "animations": [{"to": {"gloss": 1}}]"#, "/animations/0/to/gloss", #""book""#),
    (#""book": "a.pdf", "animations": [{"transition": "curlUp"}]"#, "/animations/0/transition", #""book""#),
  ])
  func aMistakeIsNamed(keys: String, pointer: String, words: String) {
    let found = mistakes(in: text(layer: keys))
    #expect(found.map(\.pointer) == ["/layers/0" + pointer])
    #expect(found.first?.description.contains(words) == true, "\(found)")
  }

  @Test(arguments: [
    ("image", #""a.png""#), ("background", #""red""#), ("text", #""a""#), ("layers", "[{}]"), ("back", "{}"),
    ("border", "{}"), ("cornerRadius", "2"), ("backdropBlur", "2"), ("thickness", "2"), ("gloss", "1"), ("bend", "9"),
  ])
  func aBookShowsOnlyItsPages(key: String, value: String) {
    #expect(mistakes(in: text(layer: #""book": "a.pdf", "\#(key)": \#(value)"#)).map(\.pointer) == ["/layers/0/\(key)"])
  }

  @Test(arguments: [
    #""bend": 0, "thickness": 2"#, #""bend": 9, "thickness": 0, "gloss": 1, "animations": [{"transition": "curlUp"}]"#,
    #""preserve3D": true, "layers": [{"shade": 1, "layers": [{"bend": 9}]}, {"book": "a.pdf"}]"#,
    #""book": "a.pdf", "rotateX": 30, "shadow": {}, "filter": {"blur": 1}, "mask": {}, "blend": "multiply""#,
  ])
  func whatGoesTogether(keys: String) { #expect(mistakes(in: text(layer: keys)).isEmpty) }
}
