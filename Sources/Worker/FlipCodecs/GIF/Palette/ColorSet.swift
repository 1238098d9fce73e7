/// Numbers distinct colours in the order in which they are first met, up to a fixed capacity.
///
/// It is asked about every pixel of a drawing, for which `Dictionary`'s hash is too slow.
struct ColorSet {
  static let largestCapacity = Int(UInt16.max)

  /// A small set gets far more slots than it needs, so that its colours seldom collide.
  private static let leastSlotBits = 13
  private static let freeSlot: UInt16 = 0

  private(set) var colors: [GIFColor] = []
  private let capacity: Int
  private let slotBits: Int
  /// Each colour's index plus 1, at its hash or in the next free slot. At least half of the slots stay free.
  private var slots: [UInt16]

  init(capacity: Int) {
    precondition(capacity <= Self.largestCapacity)
    self.capacity = capacity
    let capacityBits = Int.bitWidth - capacity.leadingZeroBitCount
    slotBits = max(capacityBits + 1, Self.leastSlotBits)
    slots = Array(repeating: Self.freeSlot, count: 1 << slotBits)
  }

  /// Returns the colour's index in `colors`, or nil if the colour is new and the set is full.
  @inline(__always)
  mutating func insert(_ color: GIFColor) -> Int? {
    var slot = color.word.fibonacciHash(bits: slotBits)
    while slots[slot] != Self.freeSlot {
      let index = Int(slots[slot]) - 1
      if colors[index] == color { return index }
      slot = (slot + 1) & (slots.count - 1)
    }
    guard colors.count < capacity else { return nil }
    colors.append(color)
    slots[slot] = UInt16(colors.count)
    return colors.count - 1
  }
}

extension UInt32 {
  /// Two to the power of 32, divided by the golden ratio.
  private static let fibonacciFactor: UInt32 = 0x9e37_79b1

  /// A hash of so many bits, which spreads neighbouring numbers far apart.
  func fibonacciHash(bits: Int) -> Int { Int((self &* Self.fibonacciFactor) &>> (Self.bitWidth - bits)) }
}
