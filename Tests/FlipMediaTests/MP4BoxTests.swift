import Testing

@testable import FlipMedia

private let longBox = joined(bigEndian(1, 4), ascii("mdat"), bigEndian(18, 8), [7, 8])
private let payload = [UInt8](repeating: 1, count: 20)

extension Media {
  @Suite struct MP4BoxTests {
    private func end(_ parts: [UInt8]...) throws -> ContainerCheck.End {
      try ContainerCheck.endOfMP4(asset(parts.flatMap { $0 }))
    }

    @Test func aBoxMayHaveALongLength() {
      let boxes = MP4Box.all(in: Fields(bytes: joined(longBox, box("free"), bigEndian(7, 4), ascii("tiny"))[...]))
      #expect(boxes.map(\.name) == ["mdat", "free"])
      #expect(boxes.first?.body.bytes == [7, 8])
    }

    @Test func aWalkOverAFileStopsWhereNoHeaderFits() throws {
      var walk = MP4Box.walk(over: try asset(joined(box("ftyp", payload), longBox, bigEndian(9, 4), ascii("mo"))))
      var names: [String] = []
      while let box = try walk.next() { names.append(box.name) }
      #expect(names == ["ftyp", "mdat"])
      #expect(walk.offset == 46)
    }

    @Test func onlyABoxThatMattersShowsAFileToBeCutOff() throws {
      func cut(_ name: String) -> [UInt8] { box(name, payload).dropLast() }
      #expect(try end(box("ftyp"), longBox, box("moov")) == .unremarkable)
      #expect(try end(box("ftyp"), longBox, cut("moov")) == .cut)
      #expect(try end(box("ftyp"), cut("mdat")) == .cut)
      #expect(try end(box("ftyp"), box("moov"), cut("mdat")) == .beforeItsStatedEnd)
      #expect(try end(box("ftyp"), box("moov"), box("moof"), cut("mdat")) == .cut)
      #expect(try end(box("ftyp"), box("moov"), longBox, cut("junk")) == .unremarkable)
      #expect(try end(box("junk"), cut("moov")) == .unremarkable)
    }

    @Test func strayBytesCountOnlyAfterAFragment() throws {
      let whole = joined(box("ftyp"), box("moov"), longBox)
      let fragmented = joined(whole, box("moof"), longBox)
      #expect(try end(whole, [1, 2]) == .unremarkable)
      #expect(try end(fragmented, [0, 0]) == .unremarkable)
      #expect(try end(fragmented, [1, 2]) == .doubtful)
      #expect(try end(fragmented, bigEndian(100, 4), ascii("mo")) == .cut)
      // A length of 0 says that a box runs to the file's end.
      #expect(try end(fragmented, bigEndian(0, 4), ascii("mdat"), payload) == .unremarkable)
    }
  }
}
