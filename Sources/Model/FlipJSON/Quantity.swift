/// A number with a unit after it. Each table gives the factors of some units, by their names in lower case.
package enum Quantity {
  /// In seconds.
  package static let time = ["ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86_400.0]
  package static let amount = ["k": 1e3, "m": 1e6, "g": 1e9, "mp": 1e6, "px": 1.0]

  /// Of memory, where k, kB and KiB all mean 1024.
  package static let bytes: [String: Double] = {
    var units = ["b": 1.0]
    var size = 1.0
    for letter in ["k", "m", "g", "t"] {
      size *= 1024
      for ending in ["", "b", "ib"] { units[letter + ending] = size }
    }
    return units
  }()

  /// As sites that limit an upload count them: kB and MB are decimal, and only KiB and MiB are binary.
  package static let fileSize = bytes.merging(["k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9]) {
    _, decimal in
    decimal
  }

  /// Nil for an unknown unit, or for what is no number from 0 up.
  package static func read(_ text: String, units: [String: Double]) -> Double? {
    let unit = String(text.reversed().prefix(while: \.isLetter).reversed())
    let digits = text.dropLast(unit.count).filter { $0 != " " && $0 != "_" }
    guard let factor = unit.isEmpty ? 1 : units[unit.lowercased()] else { return nil }
    guard let number = Double(digits), number.isFinite, number >= 0 else { return nil }
    return number * factor
  }

  /// As in "1 frame" and "2 frames".
  package static func spell(_ number: Int, _ noun: String) -> String { "\(number) \(noun)\(number == 1 ? "" : "s")" }
}
