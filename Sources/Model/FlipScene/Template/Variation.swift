import FlipJSON

/// A value that differs from copy to copy: `{"spread": [a, b]}`, `{"random": [a, b]}` or `{"pick": [a, b, …]}`.
struct Variation: Sendable {
  enum Kind: String, CaseIterable { case spread, random, pick }

  let kind: Kind
  /// The list.
  let choices: CompiledTemplate.Node
  /// In the template.
  let pointer: String
}

/// The numbers behind `random` and `pick`.
///
/// The manual promises that they are the same on every machine and in every version, and a test holds some of them. So
/// this is written out, where a library's generator could change: FNV-1a over the place, and then SplitMix64.
struct CopyDice {
  private static let fnv = (start: 0xCBF2_9CE4_8422_2325 as UInt64, prime: 0x100_0000_01B3 as UInt64)
  private static let splitMix = (
    step: 0x9E37_79B9_7F4A_7C15 as UInt64,
    rounds: [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB), (31, 1)] as [(shift: UInt64, factor: UInt64)]
  )

  private var state: UInt64

  /// `copies` are the numbers of the copy and of those around it, so that nested copies differ too.
  init(seed: Int, pointer: String, copies: [Int]) {
    state = pointer.utf8.reduce(Self.fnv.start) { ($0 ^ UInt64($1)) &* Self.fnv.prime }
    for number in [seed] + copies { state = nextBits() ^ UInt64(truncatingIfNeeded: number) }
  }

  /// From 0 up to 1, which it never reaches.
  mutating func next() -> Double {
    let precision = Double.significandBitCount + 1
    return Double(sign: .plus, exponent: -precision, significand: Double(nextBits() >> (UInt64.bitWidth - precision)))
  }

  private mutating func nextBits() -> UInt64 {
    state &+= Self.splitMix.step
    return Self.splitMix.rounds.reduce(state) { bits, round in (bits ^ (bits >> round.shift)) &* round.factor }
  }
}

extension Expansion {
  /// The keys whose value is rounded, since they take only whole numbers.
  private static let wholeKeys: Set = ["repeat", "weight", "page", "columns", "maxLines", "decimals", "each", "pad"]

  /// The value for the copy that is being built. Nil when it is left out, or has a mistake.
  mutating func value(of variation: Variation, among written: JSON) -> JSON? {
    guard let copy = copies.last else { return nil }
    var dice = CopyDice(seed: seed, pointer: variation.pointer, copies: copies.map(\.index))
    let choices = written.items ?? listInCell(written) ?? []
    let name = variation.kind.rawValue
    if variation.kind == .pick {
      // A list from a value may not bring keys into the job, as a value by itself may not.
      let bringsKeys = written.items == nil && choices.contains(where: \.holdsObject)
      if !choices.isEmpty, !bringsKeys { return choices[Int(dice.next() * Double(choices.count))] }
      report("\"pick\" takes a list of one value or more, not \(written.shown)", at: variation.pointer)
      return nil
    }
    let evenShare = copy.count > 1 ? Double(copy.index) / Double(copy.count - 1) : 0.5
    let mixed =
      choices.count == 2
      ? Self.mix(choices[0], choices[1]) { variation.kind == .spread ? evenShare : dice.next() } : nil
    guard var mixed else {
      let kinds = "two numbers, percentages, pairs or colours of one kind, as in [0, 90] or [\"10%\", \"90%\"]"
      report("\"\(name)\" takes \(kinds), not \(written.shown)", at: variation.pointer)
      return nil
    }
    let key = String(variation.pointer.split(separator: "/").last ?? "")
    if Self.wholeKeys.contains(key), let number = mixed.double { mixed = .cell(number.rounded()) }
    mixed.line = written.line
    return mixed
  }

  /// Nil for two values of different kinds. `share` is asked once for each number, and once for a colour.
  private static func mix(_ first: JSON, _ last: JSON, by share: () -> Double) -> JSON? {
    func between(_ a: Double, _ b: Double, at share: Double) -> Double { share == 1 ? b : a + (b - a) * share }
    if let a = first.double, let b = last.double { return .cell(between(a, b, at: share())) }
    // Nothing is 0% too.
    if let a = first.percentage ?? (first.double == 0 ? 0 : nil),
      let b = last.percentage ?? (last.double == 0 ? 0 : nil)
    {
      return .string(JSON.format(between(a, b, at: share())) + "%")
    }
    if let a = first.text.flatMap({ Color($0) }), let b = last.text.flatMap({ Color($0) }) {
      let mixed = a.premultiplied + (b.premultiplied - a.premultiplied) * share()
      return Color(premultiplied: Clamp.premultipliedColor.apply(to: mixed)).json
    }
    guard let a = first.items, let b = last.items, a.count == b.count else { return nil }
    let items = zip(a, b).compactMap { $0.isNull && $1.isNull ? $0 : mix($0, $1, by: share) }
    return items.count == a.count ? .array(items) : nil
  }
}
