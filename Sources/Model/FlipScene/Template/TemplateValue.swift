import FlipJSON

extension Template {
  /// What a placeholder is filled with. Text that reads as a number counts as one where the key needs a number.
  public struct Value: Sendable {
    /// Its text, numbers and flags are all cells, so that each is what its key needs, and never a percentage.
    package let json: JSON
    /// Whether it is from a table, where an empty one means that the row has nothing to say.
    var isCell = false
    /// Why its text, which looks like a number, is not taken for one.
    var ambiguityNote: String?
    /// Why its cell has no value, though it has text.
    var failure: String?

    /// Text, as a table or `--set` would give it.
    public init(_ text: String) {
      self.init(cell: Cell(text))
      isCell = false
      failure = nil
    }

    /// A number, which is shown in its shortest form unless its parameter has `decimals`.
    public init(_ number: Double) { json = number.isFinite ? .cell(number) : Cell("\(number)").json }

    /// True or false.
    public init(_ flag: Bool) { self.init(String(flag)) }

    /// A list, for `each` or for a key that takes one.
    public init(_ items: [Value]) { json = .array(items.map(\.json)) }

    /// An item for `each`, whose keys `{{_item.key}}` reads.
    public init(_ members: [String: Value]) {
      json = JSON(.object(members.sorted { $0.key < $1.key }.map { JSON.Member($0.key, $0.value.json) }))
    }

    package init(json: JSON) { self.json = json.asCells }

    package init(cell: Cell) {
      json = cell.list?.asCells ?? cell.json
      isCell = true
      if json.double == nil { ambiguityNote = cell.ambiguityNote }
      failure = cell.failure
    }
  }
}

extension Template.Value: ExpressibleByStringInterpolation, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
  ExpressibleByBooleanLiteral, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
  /// Text.
  public init(stringLiteral text: String) { self.init(text) }
  /// A number.
  public init(integerLiteral number: Int) { self.init(Double(number)) }
  /// A number.
  public init(floatLiteral number: Double) { self.init(number) }
  /// True or false.
  public init(booleanLiteral flag: Bool) { self.init(flag) }
  /// A list.
  public init(arrayLiteral items: Self...) { self.init(items) }
  /// An item for `each`. Of two equal keys, the last counts.
  public init(dictionaryLiteral members: (String, Self)...) { self.init(Dictionary(members) { $1 }) }
}

extension JSON {
  /// No word that means "no" is longer, even with spaces around it.
  private static let longestWordForNo = 64

  /// A number that can also be shown as text.
  static func cell(_ number: Double) -> JSON { JSON(.cell(text: format(number), number: number)) }

  /// The same value, with a cell for each text, number and flag in it.
  var asCells: JSON {
    switch value {
    case .string(let text): Cell(text).json
    case .array(let items): .array(items.map(\.asCells))
    case .object(let members): JSON(.object(members.map { Member($0.key, $0.value.asCells) }))
    case .null, .cell, .number, .bool: showable
    }
  }

  /// A number or a flag as a cell, so that it will also do as a text. Anything else stays as it is.
  var showable: JSON {
    switch value {
    case .number(let number): .cell(number)
    case .bool(let flag): JSON(.cell(text: String(flag), number: nil))
    default: self
    }
  }

  /// Whether it is null, or text with nothing but white space.
  var isBlank: Bool { isNull || text?.isBlank == true }

  /// Whether an `if` with this value keeps what it stands on.
  var isTruthy: Bool {
    if let items { return !items.isEmpty }
    if isBlank || double == 0 { return false }
    return !["false", "no", "null", "0"].contains(shortWord)
  }

  /// Its text in lower case and without outer spaces, if that is short enough to mean "no".
  var shortWord: String? {
    guard let text = showable.text, text.utf8.count <= Self.longestWordForNo else { return nil }
    return text.trimmed.lowercased()
  }

  /// Whether it is an object, or has one anywhere inside.
  var holdsObject: Bool { members != nil || items?.contains(where: \.holdsObject) == true }
}
