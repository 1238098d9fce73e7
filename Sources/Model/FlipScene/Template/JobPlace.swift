import FlipJSON

/// What a value of a job is, as far as a template's own keys care. Elsewhere, `if` or `each` may be a user's name.
enum JobPlace {
  case job
  case layers, layer
  /// A layer that stands alone, and so cannot be repeated.
  case mask
  /// A back, a book's page, or the incoming face of a transition.
  case face
  case book, pages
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
    case (.layer, "book"), (.mask, "book"): .book
    case (.book, "pages"): .pages
    default: .other
    }
  }

  /// The place of the items of a list here.
  var item: JobPlace {
    switch self {
    case .layers: .layer
    case .animations: .animation
    case .outputs: .output
    case .book, .pages: .face
    default: .other
    }
  }

  var takesConditions: Bool { takesRepetition || self == .mask || self == .output }
  var takesRepetition: Bool { self == .layer || self == .animation }
}

extension JSON {
  private static let templateKeys = Set(Keys.template + Keys.conditions + Keys.repetition)

  /// False for a job with no `{{` and none of a template's own keys. Most jobs are such, and need no compiling.
  var mayNeedFilling: Bool {
    switch value {
    case .string(let text): text.hasDoubleBrace
    case .array(let items): items.contains(where: \.mayNeedFilling)
    case .object(let members): members.contains { Self.templateKeys.contains($0.key) || $0.value.mayNeedFilling }
    default: false
    }
  }
}
