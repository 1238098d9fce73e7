import FlipJSON
import FlipScene

/// What the person at the page has chosen.
struct FormSelection: Codable, Sendable {
  /// The table's row, counted from 1.
  var row = 1
  /// The texts of the form's fields that were changed, by their names.
  var typed: [String: String] = [:]
}

/// A template's inputs with their values, and the row that these come from.
struct InputForm: Encodable, Sendable {
  struct Field: Encodable, Sendable {
    let name: String
    let description: String?
    let choices: [String]
    let isRequired: Bool
    /// What it holds while nothing is typed.
    let untyped: String
    /// The template's default, which applies when the field is empty.
    let standard: String
    /// Whether `untyped` is from the row.
    let isColumn: Bool
  }

  var fields: [Field] = []
  /// Nil with no table.
  var rowCount: Int?
}

/// The values that go into a template: what is typed, or else what `--set` gives, or else the row's cells.
struct FormValues {
  let template: Template
  let typed: [String: String]
  let flags: [String: Template.Value]
  var cells: [String: Template.Value] = [:]
  /// The inputs that count as empty when they have no value.
  var optional: Set<String> = []

  /// The values that the command line gives.
  var untyped: [String: Template.Value] { cells.merging(flags) { _, flag in flag } }

  /// What was typed for an input that the template has lost is left out.
  var all: [String: Template.Value] {
    var values = untyped
    for name in optional where values[name] == nil { values[name] = Template.Value("") }
    for input in template.inputs {
      if let text = typed[input.name] { values[input.name] = value(of: text, replacing: untypedValue(of: input.name)) }
    }
    return values
  }

  /// In the order of the template's `parameters`, and then of their use.
  var fields: [InputForm.Field] {
    let listed = template.parameterListing.members?.map { $0.value["from"]?.text?.trimmed ?? $0.key } ?? []
    let places = Dictionary(zip(listed, listed.indices)) { first, _ in first }
    let inputs = template.inputs.sorted { places[$0.name] ?? .max < places[$1.name] ?? .max }
    return inputs.map { input in
      InputForm.Field(
        name: input.name, description: input.description, choices: input.choices, isRequired: input.isRequired,
        untyped: Self.text(of: untypedValue(of: input.name)),
        standard: Self.text(of: template.standardValue(of: input.name)),
        isColumn: cells[input.name] != nil && flags[input.name] == nil)
    }
  }

  private func untypedValue(of name: String) -> JSON? {
    (flags[name] ?? cells[name])?.json ?? template.standardValue(of: name)
  }

  /// A list is typed as JSON. Where the input is a text already, brackets stay text.
  private func value(of text: String, replacing old: JSON?) -> Template.Value {
    let isText = old?.text.map { !$0.isEmpty } ?? false
    var reader = JSONReader(Array(text.utf8))
    guard !isText, let list = try? reader.document(), list.items != nil else { return Template.Value(text) }
    return Template.Value(json: list)
  }

  private static func text(of value: JSON?) -> String {
    guard let value, !value.isNull else { return "" }
    return value.text ?? withNumbers(value).compact
  }

  /// A list of cells would be written with its numbers in quotes.
  private static func withNumbers(_ json: JSON) -> JSON {
    if let items = json.items { return .array(items.map(withNumbers)) }
    if let members = json.members { return JSON(.object(members.map { .init($0.key, withNumbers($0.value)) })) }
    guard let number = json.double, JSON.format(number) == json.text else { return json }
    return .number(number)
  }
}
