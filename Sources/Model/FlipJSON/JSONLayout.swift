extension JSON {
  /// The value laid out for people, who move a list's items about as whole lines.
  ///
  /// Whatever fits a line stays on one. Each item of a longer list starts a line, and an object's members fill their lines.
  package func pretty() -> String {
    var layout = JSONLayout()
    layout.addRoot(self)
    return layout.text
  }
}

private struct JSONLayout {
  private static let lineWidth = 116
  private static let indentStep = 2
  /// A list inside fewer lists than this closes on a line of its own, so that an item can be added at its end.
  private static let outerLists = 2

  private(set) var text = ""
  /// Where the present line starts, in the text's bytes.
  private var lineStart = 0

  mutating func addRoot(_ json: JSON) {
    guard let members = json.members, !fits(json.spaced) else { return add(json, indent: 0, insideLists: 0) }
    text += "{"
    for (index, member) in members.enumerated() {
      if index > 0 { text += "," }
      startLine(indent: Self.indentStep)
      text += Self.label(of: member)
      add(member.value, indent: Self.indentStep, insideLists: 0)
    }
    startLine(indent: 0)
    text += "}"
  }

  private mutating func add(_ json: JSON, indent: Int, insideLists: Int) {
    let flat = json.spaced
    switch json.value {
    case .array(let items) where !fits(flat): add(items, indent: indent, insideLists: insideLists)
    case .object(let members) where !fits(flat): add(members, indent: indent, insideLists: insideLists)
    default: text += flat
    }
  }

  private mutating func add(_ items: [JSON], indent: Int, insideLists: Int) {
    let isOuter = insideLists < Self.outerLists
    text += "["
    for (index, item) in items.enumerated() {
      if index > 0 { text += "," }
      let hasOwnLine = isOuter || items.count > 1
      let inner = hasOwnLine ? indent + Self.indentStep : indent
      if hasOwnLine { startLine(indent: inner) }
      add(item, indent: inner, insideLists: insideLists + 1)
    }
    if isOuter { startLine(indent: indent) }
    text += "]"
  }

  private mutating func add(_ members: [JSON.Member], indent: Int, insideLists: Int) {
    let inner = indent + Self.indentStep
    text += "{"
    for (index, member) in members.enumerated() {
      let label = Self.label(of: member)
      let whole = label + member.value.spaced
      if index > 0 { text += "," }
      // A value that has to be broken anyway starts where it is, if its first member has room there.
      let mustBreak = inner + whole.utf8.count > Self.lineWidth
      let staysOnLine = fits(" " + (mustBreak ? label + Self.opening(of: member.value) : whole))
      if !staysOnLine { startLine(indent: inner) } else if index > 0 { text += " " }
      text += label
      add(member.value, indent: staysOnLine ? indent : inner, insideLists: insideLists)
    }
    text += "}"
  }

  /// The least of a value that stands on its first line.
  private static func opening(of json: JSON) -> String {
    if let member = json.members?.first { return "{" + label(of: member) + opening(of: member.value) }
    guard let items = json.items else { return json.spaced }
    return items.count == 1 ? "[" + opening(of: items[0]) : "["
  }

  private static func label(of member: JSON.Member) -> String { JSON.string(member.key).compact + ": " }

  private func fits(_ more: String) -> Bool { text.utf8.count - lineStart + more.utf8.count <= Self.lineWidth }

  private mutating func startLine(indent: Int) {
    text += "\n"
    lineStart = text.utf8.count
    text += String(repeating: " ", count: indent)
  }
}
