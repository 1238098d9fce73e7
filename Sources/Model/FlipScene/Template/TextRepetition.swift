import FlipJSON

extension Template {
  /// A folder that an `each` goes through.
  package struct ListedFolder: Hashable, Sendable {
    /// As the template and its values spell it.
    package let path: String
    /// Whether a row, a flag or a request had a say in that.
    package let isFromOutside: Bool
  }

  /// Gives the paths of a folder's pictures, in order. A problem's detail says why it cannot.
  package typealias Listing = (ListedFolder) throws(Problem) -> [String]
}

// An `each` that is an object: the letters, words or lines of a text, or the pictures of a folder.
extension Expansion {
  private static let sources = ["letters", "words", "lines", "files"]
  /// So many bytes of a text count as one toward `templateValues`.
  private static let bytesForAValue = 4

  mutating func texts(askedBy each: JSON, isFromOutside: Bool, at pointer: String) -> [Substring]? {
    let keys = each.members?.map(\.key) ?? []
    if let unknown = keys.first(where: { !Keys.each.contains($0) }) {
      report(Keys.complaint(about: unknown, among: Keys.each), at: "\(pointer)/\(JSON.pointerStep(unknown))")
      return nil
    }
    let named = keys.filter(Self.sources.contains)
    guard named.count == 1, Set(keys).count == keys.count else {
      report("should have one of \(Self.sources.joined(separator: ", ")), and no key twice", at: pointer)
      return nil
    }
    let source = named[0]
    guard let text = string(of: source, in: each, at: pointer), let until = string(of: "until", in: each, at: pointer),
      let pad = pad(in: each, at: pointer)
    else { return nil }
    guard source != "files" || pad == 0 else {
      report("a space is no picture, so \"pad\" cannot stand beside \"files\"", at: pointer + "/pad")
      return nil
    }
    // Going through a text takes time even where it gives few items, as one of spaces does.
    grow(by: LimitUsage(values: text.utf8.count / Self.bytesForAValue))
    guard !isPastLimit else { return nil }
    let items: AnySequence<Substring>
    switch source {
    case "letters": items = AnySequence(text.indices.lazy.map { text[$0...$0] })
    case "words": items = AnySequence(Self.pieces(of: text) { $0.isWhitespace }.lazy.filter { !$0.isEmpty })
    case "lines": items = AnySequence(Self.pieces(of: text) { $0.isNewline })
    default:
      guard let paths = pictures(in: text, isFromOutside: isFromOutside, at: pointer + "/files") else { return nil }
      items = AnySequence(paths.map { $0[...] })
    }
    // One past the limit is enough to refuse them all, however long the text is.
    var taken: [Substring] = []
    for item in items.prefix(limits.count(.templateValues) + 1) {
      taken.append(item)
      if !until.isEmpty, item == until { break }
    }
    let count = max(taken.count, pad)
    grow(by: LimitUsage(values: count))
    return count > limits.count(.templateValues) ? nil : taken + repeatElement(" ", count: count - taken.count)
  }

  /// What stands between separators, and nothing after one that ends the text.
  private static func pieces(of text: String, between isSeparator: @escaping (Character) -> Bool) -> some Sequence<
    Substring
  > {
    sequence(state: text[...]) { rest -> Substring? in
      guard !rest.isEmpty else { return nil }
      let piece = rest.prefix { !isSeparator($0) }
      rest = rest[piece.endIndex...].dropFirst()
      return piece
    }
  }

  /// Empty for a key that is left out.
  private mutating func string(of key: String, in each: JSON, at pointer: String) -> String? {
    guard let value = each[key], !value.isNull else { return "" }
    if let text = value.showable.text { return text }
    report("should be text, not \(value.shown)", at: "\(pointer)/\(key)")
    return nil
  }

  private mutating func pad(in each: JSON, at pointer: String) -> Int? {
    guard let value = each["pad"], !value.isNull else { return 0 }
    if let count = value.double, (0...Field.largest).contains(count), count == count.rounded() { return Int(count) }
    report("should be a whole number from 0, not \(value.shown)", at: pointer + "/pad")
    return nil
  }

  private mutating func pictures(in path: String, isFromOutside: Bool, at pointer: String) -> [String]? {
    guard !path.isEmpty else { return [] }
    let folder = Template.ListedFolder(path: path, isFromOutside: isFromOutside)
    if let known = filled.listings[folder] { return known }
    guard let listing else {
      report("a folder cannot be listed here; give Template.job its \"pictures\"", at: pointer)
      return nil
    }
    // A folder that is missing is noted too, so that a preview sees it appear.
    filled.listings[folder] = []
    do {
      filled.listings[folder] = try listing(folder)
    } catch {
      report(error.detail, at: pointer, code: error.code)
    }
    return filled.listings[folder]
  }
}
