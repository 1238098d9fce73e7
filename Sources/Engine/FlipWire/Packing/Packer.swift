import FlipProtocol

/// Lays numbers and texts end to end, with no names. Both ends of a channel are the same build on the same machine.
package struct Packer {
  private(set) var bytes: [UInt8] = []

  mutating func put(_ number: Int) { withUnsafeBytes(of: number) { bytes += $0 } }
  mutating func put(_ number: UInt64) { put(Int(truncatingIfNeeded: number)) }
  mutating func put(_ number: Double) { put(number.bitPattern) }
  mutating func put(_ flag: Bool) { put(flag ? 1 : 0) }
  mutating func put(tag: some RawRepresentable<Int>) { put(tag.rawValue) }

  mutating func put(_ text: String) {
    put(text.utf8.count)
    bytes += text.utf8
  }

  mutating func put<Items: Collection>(each items: Items, _ putItem: (inout Packer, Items.Element) -> Void) {
    put(items.count)
    for item in items { putItem(&self, item) }
  }
}

/// Reads what a `Packer` wrote, in the same order. Every method throws when the bytes cannot be what it asks for.
package struct Unpacker {
  /// What has not been read.
  private(set) var rest: ArraySlice<UInt8>

  init(_ bytes: ArraySlice<UInt8>) { rest = bytes }

  private mutating func take(_ count: Int) throws -> ArraySlice<UInt8> {
    guard (0...rest.count).contains(count) else { throw Problem.damagedMessage }
    defer { rest = rest.dropFirst(count) }
    return rest.prefix(count)
  }

  mutating func integer() throws -> Int {
    try take(MemoryLayout<Int>.size).withUnsafeBytes { $0.loadUnaligned(as: Int.self) }
  }

  mutating func unsigned() throws -> UInt64 { UInt64(truncatingIfNeeded: try integer()) }
  mutating func double() throws -> Double { Double(bitPattern: try unsigned()) }
  mutating func flag() throws -> Bool { try integer() != 0 }
  mutating func text() throws -> String { String(decoding: try take(integer()), as: UTF8.self) }

  mutating func tag<Tag: RawRepresentable<Int>>(_: Tag.Type) throws -> Tag {
    guard let tag = Tag(rawValue: try integer()) else { throw Problem.damagedMessage }
    return tag
  }

  mutating func each<Item>(_ takeItem: (inout Unpacker) throws -> Item) throws -> [Item] {
    let count = try integer()
    guard (0...rest.count).contains(count) else { throw Problem.damagedMessage }
    return try (0..<count).map { _ in try takeItem(&self) }
  }
}

extension Problem {
  static let damagedMessage = Problem(.workerCrashed, "a message between flipd and a worker is damaged")
}
