import FlipJSON

/// What a value of a job is, as far as a template's own keys care. Elsewhere, `if` or `each` may be a user's name.
enum JobPlace {
  case job
  case layers, layer
  /// A layer that stands alone, and so cannot be repeated.
  case mask
  /// A back, or the incoming face of a transition.
  case face
  case animations, animation
  case outputs, output
  case other

  /// The place of a key's value in an object here.
  func inner(_ key: String) -> JobPlace {
    switch (self, key) {
    case (.job, "outputs"): .outputs
    case (.job, "output"): .output
    case (.job, "layers"), (.layer, "layers"), (.mask, "layers"), (.face, "layers"): .layers
    case (.layer, "animations"), (.mask, "animations"), (.face, "animations"): .animations
    case (.layer, "back"), (.mask, "back"), (.animation, "face"): .face
    case (.layer, "mask"), (.mask, "mask"): .mask
    default: .other
    }
  }

  /// The place of the items of a list here.
  var item: JobPlace {
    switch self {
    case .layers: .layer
    case .animations: .animation
    case .outputs: .output
    default: .other
    }
  }

  var takesConditions: Bool { takesRepetition || self == .mask || self == .output }
  var takesRepetition: Bool { self == .layer || self == .animation }
}

/// Which of a template's own keys a job has. Every job is searched for them, so this looks at little else.
struct TemplateMarks {
  /// Whether it has `parameters`, `values`, `each`, or a placeholder in a condition.
  private(set) var declaresTemplate: Bool
  private(set) var hasConditions = false

  init(in document: JSON) {
    declaresTemplate = Keys.template.contains { document[$0] != nil }
    search(document, at: .job)
  }

  private mutating func search(_ json: JSON, at place: JobPlace) {
    guard !declaresTemplate else { return }
    if let items = json.items, place.item != .other {
      for item in items { search(item, at: place.item) }
    }
    for member in json.members ?? [] {
      switch member.key {
      case "each": declaresTemplate = declaresTemplate || place.takesRepetition
      case "if", "unless":
        guard place.takesConditions else { continue }
        hasConditions = true
        if member.value.text.map(Template.hasPlaceholder) == true { declaresTemplate = true }
      default:
        let inner = place.inner(member.key)
        if inner != .other { search(member.value, at: inner) }
      }
    }
  }
}
