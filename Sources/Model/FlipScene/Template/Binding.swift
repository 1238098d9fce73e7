import FlipJSON

/// What a placeholder stands for in one filling of a template.
struct Binding: Sendable {
  /// The name of the value that it reads.
  let source: String
  var json = JSON.null
  /// Whether a row, a flag or a request gave it. Otherwise the template's author did.
  var isFromOutside = false
  /// The value before a `map` or `decimals`, for messages.
  var given: JSON?
  /// Why it has no value. That is a mistake only where the placeholder is used.
  var complaint: String?
  /// The code of the mistake that `complaint` describes.
  var code = Problem.Code.invalidJob
}

extension Parameters {
  private static let mostListedEntries = 30
  private static let remedyForMissingValue = "give it one, or a \"default\", or write {{{{ for the characters {{"

  /// Finds a placeholder's value, and takes it through its parameter's `map` and `decimals`.
  func binding(of placeholder: String, given values: [String: Template.Value]) -> Binding {
    let parameter = self[placeholder] ?? Parameter(named: placeholder)
    // A map may have an entry for an error, and so say what to draw for it.
    if let cell = values[parameter.source], let failure = cell.failure, parameter.map?[cell.json.text ?? ""] == nil {
      return Binding(source: parameter.source, complaint: "\(Suggestion.quote(parameter.source)) \(failure)")
    }
    var binding = choose(for: parameter, outside: values[parameter.source])
    if binding.given != nil { translate(&binding, by: parameter) }
    if let decimals = parameter.decimals, binding.complaint == nil {
      round(&binding, to: decimals, ambiguityNote: values[parameter.source]?.ambiguityNote)
    }
    return binding
  }

  /// The result has no `given` when it is the parameter's own default, which no `map` changes.
  private func choose(for parameter: Parameter, outside: Template.Value?) -> Binding {
    let source = parameter.source
    let own = ownValues[source]?.json
    func taking(_ json: JSON, isFromOutside: Bool = false) -> Binding {
      Binding(source: source, json: json, isFromOutside: isFromOutside, given: json)
    }
    let offered = outside?.json ?? own
    if let offered, !offered.isBlank || parameter.map?[""] != nil {
      return taking(offered, isFromOutside: outside != nil)
    }
    if source != parameter.name, let shared = plainDefault(of: source), !shared.isBlank { return taking(shared) }
    if let fallback = parameter.fallback { return Binding(source: source, json: fallback) }
    if outside?.isCell == true, let own { return taking(own) }
    if let blank = offered ?? plainDefault(of: source) { return taking(blank, isFromOutside: outside != nil) }
    let remedy =
      TemplateString.isOfCopy(source) ? "it is only for what an \"each\" repeats" : Self.remedyForMissingValue
    let complaint = "the value \(Suggestion.quote(source)) is missing; \(remedy)"
    return Binding(source: source, complaint: complaint, code: .missingValue)
  }

  private func translate(_ binding: inout Binding, by parameter: Parameter) {
    guard let map = parameter.map else { return }
    let key = binding.json.isNull ? "" : binding.json.text ?? binding.json.compact
    binding.isFromOutside = false
    if let entry = map[key] ?? parameter.fallback {
      binding.json = entry.showable
      return
    }
    let entries = map.names.prefix(Self.mostListedEntries).map { Suggestion.quote($0) }.joined(separator: ", ")
    binding.complaint =
      "the map of \(Suggestion.quote(parameter.name)) has no entry for \(Suggestion.quote(binding.source)) = "
      + "\(Suggestion.quote(key)); use one of \(entries), or give the parameter a \"default\""
  }

  private func round(_ binding: inout Binding, to decimals: Int, ambiguityNote: String?) {
    if let number = binding.json.double, let text = number.written(decimals: decimals) {
      binding.json = JSON(.cell(text: text, number: number))
    } else if binding.given != nil, !binding.json.isBlank {
      let shown = Suggestion.quote(binding.json.text ?? binding.json.compact)
      binding.complaint =
        "\(Suggestion.quote(binding.source)) has \"decimals\", so it should be a number, not \(shown)"
        + (ambiguityNote.map { "; " + $0 } ?? "")
    }
  }
}

extension Double {
  /// The number with so many decimals. A half rounds away from 0, as in a spreadsheet. Nil past 38 digits.
  func written(decimals: Int) -> String? {
    // Multiplying would turn 1.005 into 100.49999, so this works on the digits of the number's shortest text.
    let parts = magnitude.description.split(separator: "e")
    let halves = parts[0].split(separator: ".")
    let exponent = parts.dropFirst().first.flatMap { Int($0) } ?? 0
    // One digit more than is shown decides the rounding.
    let kept = halves[0].count + exponent + decimals + 1
    let padded = halves.joined() + String(repeating: "0", count: max(kept, 0))
    guard let longer = Int128("0" + padded.prefix(max(kept, 0))) else { return nil }
    let rounded = longer / 10 + (longer % 10 >= 5 ? 1 : 0)
    let digits = String(repeating: "0", count: max(decimals + 1 - String(rounded).count, 0)) + String(rounded)
    let sign = self < 0 && rounded != 0 ? "-" : ""
    return sign + digits.dropLast(decimals) + (decimals > 0 ? "." + digits.suffix(decimals) : "")
  }
}
