/// Finds what a mistyped word was meant to be.
package enum Suggestion {
  /// One edit makes nearly any short word into another, so a word needs this many letters for one, and for two.
  private static let lettersForEdits = [3, 7]
  /// Only so much of a word is compared, which bounds the time.
  private static let longestWord = 64

  /// The candidate that is a slip of the hand away from `word`, ignoring case, dashes and underscores.
  package static func nearMiss(of word: String, among candidates: [String]) -> String? {
    let typed = letters(word)
    let near = candidates.compactMap { candidate -> (word: String, edits: Int)? in
      let meant = letters(candidate)
      let allowed = lettersForEdits.count { $0 <= max(typed.count, meant.count) }
      guard abs(typed.count - meant.count) <= allowed else { return nil }
      let edits = distance(typed, meant)
      return edits <= allowed ? (candidate, edits) : nil
    }
    return near.min { $0.edits < $1.edits }?.word
  }

  /// `; did you mean "x"?` for a near miss, and otherwise the list of choices.
  package static func advice(for word: String, among candidates: [String]) -> String {
    if let meant = nearMiss(of: word, among: candidates) { return "; did you mean \"\(meant)\"?" }
    return "; use one of " + candidates.joined(separator: ", ")
  }

  /// A user's text for a message: in quotes, with control characters escaped, and cut short.
  package static func quote(_ text: String, limit: Int = 200) -> String {
    let start = text.unicodeScalars.prefix(limit + 1)
    return JSON.string(start.count > limit ? String(start.dropLast()) + "…" : text).compact
  }

  /// The start of a text that is safe to print as it is, such as JSON.
  package static func clip(_ text: String, limit: Int = 60) -> String {
    let start = text.unicodeScalars.prefix(limit + 1)
    return start.count > limit ? String(start.dropLast()) + "…" : text
  }

  private static func letters(_ word: String) -> [Unicode.Scalar] {
    let start = String(word.unicodeScalars.prefix(longestWord)).lowercased()
    return Array(start.unicodeScalars).filter { $0 != "-" && $0 != "_" && $0 != " " }
  }

  /// Edit distance, in which swapping two neighbours is one edit.
  private static func distance(_ left: [Unicode.Scalar], _ right: [Unicode.Scalar]) -> Int {
    // `row[j]` is the distance from the letters of `left` so far to the first `j` of `right`. `above` and `before` are the
    // two rows before it.
    var before = [Int]()
    var above = Array(0...right.count)
    for i in left.indices {
      var row = [i + 1]
      for j in right.indices {
        var best = min(above[j + 1] + 1, row[j] + 1, above[j] + (left[i] == right[j] ? 0 : 1))
        if i > 0, j > 0, left[i] == right[j - 1], left[i - 1] == right[j] { best = min(best, before[j - 1] + 1) }
        row.append(best)
      }
      before = above
      above = row
    }
    return above[right.count]
  }
}
