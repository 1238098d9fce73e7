/// The `meta` box of a HEIC or AVIF file, which lists its pictures and how they belong together.
///
/// libvips passes on neither colour codes nor premultiplied alpha, and some versions refuse files that phones write. So
/// the box is read here, and `patches` says what to change in a copy of the file before it is loaded.
struct HEIFMeta {
  /// Bytes to write at an offset from the start of the `meta` box.
  typealias Patch = (offset: Int, bytes: [UInt8])

  private typealias Box = MP4Box

  /// An entry of the `iref` box, such as "the grid 1 is made of the tiles 2 and 3".
  private struct Reference {
    let kind: String
    let from: Int
    let to: [Int]
  }

  /// Of the number that says how many items a reference leads to.
  private static let targetCountSize = 2
  /// Of the name, such as `prof`, with which a `colr` box starts.
  private static let colourKindSize = 4

  private let boxes: [Box]

  init(_ fields: Fields) { boxes = Box.all(in: Box(fields)?.content) }

  private func box(_ name: String) -> Box? { boxes.first { $0.name == name } }

  private var references: [Reference] {
    guard let list = box("iref") else { return [] }
    let size = list.idSize
    return Box.all(in: list.content).map { entry in
      let targets = entry.body.part(at: size + Self.targetCountSize)
      let count = min(entry.body.number(at: size, size: Self.targetCountSize), targets.count / size)
      return Reference(
        kind: entry.name, from: entry.body.number(at: 0, size: size),
        to: (0..<count).map { targets.number(at: $0 * size, size: size) })
    }
  }

  /// The items that combine a picture with its gain map.
  private var toneMaps: Set<Int> {
    guard let list = box("iinf") else { return [] }
    var maps: Set<Int> = []
    // The entries follow their count. Each has an item's number, two bytes about its protection, and its type.
    for entry in Box.all(in: list.content.part(at: list.idSize)) {
      let idSize = entry.version == 2 ? 2 : 4
      let type = entry.content.name(at: idSize + 2)
      if type == "tmap" { maps.insert(entry.content.number(at: 0, size: idSize)) }
    }
    return maps
  }

  /// What has to change before libheif and libvips will read the file.
  var patches: [Patch] { (referencesWithoutToneMaps().map { [$0] } ?? []) + emptyProfilesAsFillers() }

  /// A program that strips metadata, such as ExifTool, leaves a profile of no bytes, on which libvips fails.
  private func emptyProfilesAsFillers() -> [Patch] {
    let empty = allProperties.filter { $0.name == "colr" && $0.body.part(at: Self.colourKindSize).count == 0 }
    return empty.map { ($0.whole.bytes.startIndex + Box.nameField, Array("free".utf8)) }
  }

  /// An `iref` box that names no tone map, since libheif before 1.18 refuses a file in which one does. A `free` box
  /// makes up the length, so that nothing moves. Nil when there is nothing to leave out.
  func referencesWithoutToneMaps() -> Patch? {
    let maps = toneMaps
    guard !maps.isEmpty, let old = box("iref") else { return nil }
    var body = Array(old.body.bytes.prefix(Box.versionAndFlagsLength))
    for reference in references where !maps.contains(reference.from) {
      let targets = reference.to.filter { !maps.contains($0) }
      guard !targets.isEmpty else { continue }
      var entry = Box.bytes(of: reference.from, size: old.idSize)
      entry += Box.bytes(of: targets.count, size: Self.targetCountSize)
      for target in targets { entry += Box.bytes(of: target, size: old.idSize) }
      body += Box.bytes(named: reference.kind, body: entry)
    }
    let new = Box.bytes(named: "iref", body: body)
    let slack = old.whole.count - new.count - Box.headerLength
    guard slack >= 0 else { return nil }
    let filler = Box.bytes(named: "free", body: [UInt8](repeating: 0, count: slack))
    return (old.whole.bytes.startIndex, new + filler)
  }

  /// The number of the main picture.
  private var primary: Int? { box("pitm").map { $0.content.number(at: 0, size: $0.idSize) } }

  /// Whether the main picture's colours are multiplied by its alpha.
  var isPremultiplied: Bool { references.contains { $0.kind == "prem" && $0.from == primary } }

  /// Whether the main picture has a box that turns or mirrors it, even by nothing.
  var hasOrientation: Bool { (primary.map(properties) ?? []).contains { $0.name == "irot" || $0.name == "imir" } }

  /// The colours that the main picture names by a code. A grid may leave that to its tiles.
  var colours: ColourSpace? {
    guard let primary else { return nil }
    let tile = references.first { $0.kind == "dimg" && $0.from == primary }?.to.first
    let candidates = properties(of: primary) + (tile.map(properties) ?? [])
    guard let code = candidates.first(where: { $0.name == "colr" && $0.body.name(at: 0) == "nclx" })?.body else {
      return nil
    }
    // libheif has dealt with the matrix and the range by the time it gives RGB.
    let primaries = code.number(at: 4, size: 2)
    let transfer = code.number(at: 6, size: 2)
    return ColourSpace(primariesCode: primaries, transferCode: transfer)
  }

  private var propertyBoxes: [Box] { Box.all(in: box("iprp")?.body) }

  /// `ipco` lists the properties of all items.
  private var allProperties: [Box] { Box.all(in: propertyBoxes.first { $0.name == "ipco" }?.body) }

  /// `ipma` says which of them each item has.
  private func properties(of item: Int) -> [Box] {
    let properties = allProperties
    let lists = propertyBoxes.lazy.filter { $0.name == "ipma" }
    let indices = lists.compactMap { Self.propertyIndices(of: item, in: $0) }.first ?? []
    return indices.filter(properties.indices.contains).map { properties[$0] }
  }

  /// Nil if this `ipma` box has no entry for the item. An entry is an item's number, a count, and that many indices.
  private static func propertyIndices(of item: Int, in list: Box) -> [Int]? {
    let hasWideIndices = list.flags & 1 != 0
    let indexSize = hasWideIndices ? 2 : 1
    let essentialBit = 1 << (UInt8.bitWidth * indexSize - 1)
    let entryCountSize = 4
    var rest = list.content.part(at: entryCountSize)
    while rest.count > 0 {
      let count = rest.number(at: list.idSize, size: 1)
      let indices = rest.part(at: list.idSize + 1)
      if rest.number(at: 0, size: list.idSize) == item {
        let numbers = (0..<count).map { indices.number(at: $0 * indexSize, size: indexSize) }
        // The file counts properties from 1.
        return numbers.map { ($0 & ~essentialBit) - 1 }
      }
      rest = indices.part(at: count * indexSize)
    }
    return nil
  }
}
