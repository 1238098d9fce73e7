/// Finds what a mistyped word was meant to be.
package enum Suggestion {
  /// The candidate with the fewest edits from `word`, ignoring case, dashes and underscores.
  package static func nearest(to word: String, among candidates: [String]) -> (word: String, isClose: Bool)? {
    let typed = letters(word)
    let scored = candidates.map { (word: $0, edits: distance(typed, letters($0))) }
    return scored.min { $0.edits < $1.edits }.map { ($0.word, $0.edits <= max(1, typed.count / 3)) }
  }

  /// `; did you mean "x"?` for a near miss, and otherwise the list of choices.
  package static func advice(for word: String, among candidates: [String]) -> String {
    if let nearest = nearest(to: word, among: candidates), nearest.isClose {
      return "; did you mean \"\(nearest.word)\"?"
    }
    return "; use one of " + candidates.joined(separator: ", ")
  }

  /// A user's text for a message: in quotes, with control characters escaped, and cut short.
  package static func quote(_ text: String, limit: Int = 200) -> String {
    let start = text.unicodeScalars.prefix(limit + 1)
    return JSON.string(start.count > limit ? String(start.dropLast()) + "…" : text).compact
  }

  private static func letters(_ word: String) -> [UInt8] {
    Array(String(word.unicodeScalars.prefix(64)).lowercased().utf8.filter { $0 != 45 && $0 != 95 && $0 != 32 })
  }

  /// Edit distance, in which swapping two neighbours is one edit.
  private static func distance(_ left: [UInt8], _ right: [UInt8]) -> Int {
    var (before, above) = ([Int](), Array(0...right.count))
    for i in left.indices {
      var row = [i + 1]
      for j in right.indices {
        var best = min(above[j + 1] + 1, row[j] + 1, above[j] + (left[i] == right[j] ? 0 : 1))
        if i > 0, j > 0, left[i] == right[j - 1], left[i - 1] == right[j] { best = min(best, before[j - 1] + 1) }
        row.append(best)
      }
      (before, above) = (above, row)
    }
    return above[right.count]
  }
}
