import CMedia

/// Finds the ends of words in Khmer, Lao and Burmese, which have no spaces there. Pango has a dictionary only for Thai.
enum WordBreaks {
  /// Lao, Myanmar and Khmer.
  private static let blocks: [ClosedRange<UInt32>] = [0x0E80...0x0EFF, 0x1000...0x109F, 0x1780...0x17FF]
  /// In UTF-8, each of their characters takes three bytes and starts with one of these.
  private static let characterLength = 3
  private static let firstBytes: ClosedRange<UInt8> = 0xE0...0xE1

  /// The bytes of UTF-8 text before which a line may end between two characters of these scripts, in order.
  static func offsets(in text: [UInt8]) -> [Int] {
    func startsCharacter(at offset: Int) -> Bool {
      guard text.indices.contains(offset), firstBytes.contains(text[offset]) else { return false }
      let character = String(decoding: text[offset...].prefix(characterLength), as: UTF8.self)
      return character.unicodeScalars.allSatisfy { scalar in blocks.contains { $0.contains(scalar.value) } }
    }
    guard text.contains(where: firstBytes.contains), text.indices.contains(where: startsCharacter) else { return [] }
    var offsets = [Int32](repeating: 0, count: text.count)
    let count = flipd_line_breaks(text, Int32(clamping: text.count), &offsets)
    return offsets.prefix(Int(count)).map(Int.init).filter {
      startsCharacter(at: $0 - characterLength) && startsCharacter(at: $0)
    }
  }
}
