import FlipJSON

/// Knows which of a template's values only conditions read.
///
/// Such a value is a switch, so `FALSCH`, `n` and `off` turn it off. In a value that the job also uses in another way,
/// they may be a label, a size or a name, and count as any other text does.
struct ConditionOnlyValues: Sendable {
  private static let wordsForOff: Set<String> = ["n", "off", "nein", "non", "nee", "nej", "nei", "nie", "não", "нет"]

  /// The placeholders whose value goes into the job, as indices into the template's names.
  private var usedNames: Set<Int> = []
  /// The same for `{{_item}}`: the pointer of what is repeated, and then the keys.
  private var usedItems: Set<[String]> = []

  init() {}

  init(in compiled: CompiledTemplate, parameters: Parameters) {
    let sources = compiled.names.map(parameters.source)
    var usedSources: Set<String> = []
    for slot in compiled.slots where slot.role != .condition {
      usedSources.formUnion(slot.own.names.map { sources[$0] })
      for case .item(let keys) in slot.string.parts { usedItems.insert([slot.repeated ?? ""] + keys) }
    }
    usedNames = Set(sources.indices.filter { usedSources.contains(sources[$0]) })
  }

  /// Whether the value that fills a whole slot is a switch that is off.
  func isOff(_ value: JSON, in slot: CompiledTemplate.Slot) -> Bool {
    guard slot.role == .condition, let word = value.shortWord else { return false }
    guard Self.wordsForOff.contains(word) || TruthWords.meaning(of: word) == false else { return false }
    return slot.string.parts.allSatisfy { part in
      switch part {
      case .name(let index): !usedNames.contains(index)
      case .item(let keys): !usedItems.contains([slot.repeated ?? ""] + keys)
      case .text, .rowNumber, .index, .count: false
      }
    }
  }
}
