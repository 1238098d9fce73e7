import Testing

@testable import FlipMedia

private let versionZero: [UInt8] = [0, 0, 0, 0]

/// A `meta` box whose main picture is item 1.
private func metaBox(_ boxes: [UInt8]...) -> [UInt8] {
  box("meta", versionZero, box("pitm", versionZero, bigEndian(1, 2)), boxes.flatMap { $0 })
}

private func reference(_ kind: String, from: Int, to: [Int]) -> [UInt8] {
  box(kind, bigEndian(from, 2), bigEndian(to.count, 2), to.flatMap { bigEndian($0, 2) })
}

private func items(_ types: [String]) -> [UInt8] {
  let entries = types.enumerated().flatMap { index, type in
    box("infe", [2, 0, 0, 0], bigEndian(index + 1, 2), [0, 0], ascii(type), [0])
  }
  return box("iinf", versionZero, bigEndian(types.count, 2), entries)
}

/// Gives an item the second of two colour properties, which is HDR, and marks it as essential.
private func hdrProperty(of item: Int, wideIndices: Bool = false) -> [UInt8] {
  func colours(primaries: Int, transfer: Int) -> [UInt8] {
    box("colr", ascii("nclx"), bigEndian(primaries, 2), bigEndian(transfer, 2), [0, 1, 0x80])
  }
  let all = box("ipco", colours(primaries: 1, transfer: 13), colours(primaries: 9, transfer: 16))
  let otherEntry = joined(bigEndian(99, 2), wideIndices ? [1, 0, 1] : [1, 1])
  let entry = joined(bigEndian(item, 2), wideIndices ? [1, 0x80, 2] : [1, 0x82])
  return box("iprp", all, box("ipma", [0, 0, 0, wideIndices ? 1 : 0], bigEndian(2, 4), otherEntry, entry))
}

private func meta(_ bytes: [UInt8]) -> HEIFMeta { HEIFMeta(Fields(bytes: bytes[...])) }

@Suite struct HEIFMetaTests {
  private let toneMapped = metaBox(
    items(["av01", "av01", "tmap", "Exif"]),
    box("iref", versionZero, reference("dimg", from: 3, to: [1, 2]), reference("cdsc", from: 4, to: [1, 3])))

  @Test(arguments: [false, true]) func theMainPictureHasItsOwnColours(wideIndices: Bool) {
    #expect(meta(metaBox(hdrProperty(of: 1, wideIndices: wideIndices))).colours?.warning?.hasPrefix("is HDR") == true)
    #expect(meta(metaBox(hdrProperty(of: 2, wideIndices: wideIndices))).colours == nil)
  }

  @Test func aGridTakesTheColoursOfItsFirstTile() {
    let grid = box("iref", versionZero, reference("dimg", from: 1, to: [5, 6]))
    #expect(meta(metaBox(grid, hdrProperty(of: 5))).colours?.isSRGB == false)
    #expect(meta(metaBox(grid, hdrProperty(of: 6))).colours == nil)
  }

  @Test(arguments: [(1, true), (2, false)]) func onlyTheMainPicturesAlphaCounts(item: Int, isPremultiplied: Bool) {
    let references = box("iref", versionZero, reference("prem", from: item, to: [3]))
    #expect(meta(metaBox(references)).isPremultiplied == isPremultiplied)
  }

  @Test func toneMapsAreLeftOutAndNothingMoves() throws {
    let patch = try #require(meta(toneMapped).referencesWithoutToneMaps())
    // The old box had 44 bytes, and the new one has 26.
    let kept = box("iref", versionZero, reference("cdsc", from: 4, to: [1]))
    #expect(patch.bytes == kept + box("free", [UInt8](repeating: 0, count: 10)))
    #expect(patch.offset == toneMapped.count - 44)
  }

  @Test func aFileWithNoToneMapIsLeftAlone() {
    let plain = metaBox(items(["av01", "av01"]), box("iref", versionZero, reference("auxl", from: 2, to: [1])))
    #expect(meta(plain).referencesWithoutToneMaps() == nil)
  }

  @Test func aPatchOfACutBoxStaysInsideIt() {
    for length in 0..<toneMapped.count {
      let patch = meta(Array(toneMapped.prefix(length))).referencesWithoutToneMaps()
      #expect(patch.map { $0.offset + $0.bytes.count } ?? length == length)
    }
  }
}
