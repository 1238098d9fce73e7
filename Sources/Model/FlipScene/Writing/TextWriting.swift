import FlipJSON

extension Text {
  /// The text as a job file has it.
  package var json: JSON { self == Text(string) ? .string(string) : objectJSON }

  /// The same, and never only its string.
  var objectJSON: JSON {
    .object([
      "string": string.isEmpty && !spans.isEmpty ? nil : .string(string),
      "font": .string(font),
      "size": size.json,
      "weight": .integer(weight),
      "color": color.json,
      "align": align.json,
      "shrink": shrinking == .auto ? nil : .bool(shrink),
      "spans": spans.isEmpty ? nil : .array(spans.map(\.json)),
      "italic": italic.json(unless: false),
      "outline": outline?.json,
      "letterSpacing": letterSpacing == 0 ? nil : letterSpacing.json,
      "lineHeight": lineHeight?.json,
      "verticalAlign": verticalAlign == .center ? nil : verticalAlign.json,
      "padding": padding == .zero ? nil : padding.json,
      "maxLines": maxLines.map(JSON.integer),
      "box": box?.json,
      "language": language.map(JSON.string),
      "direction": direction == .auto ? nil : direction.json,
      "number": number?.json,
      "decimals": decimals == 0 ? nil : .integer(decimals),
      "point": point == "." ? nil : .string(point),
      "thousands": thousands.isEmpty ? nil : .string(thousands),
      "reveal": reveal?.json,
    ])
  }
}

extension Text.Reveal {
  fileprivate var json: JSON {
    .object([
      "by": by.json, "stagger": stagger?.json, "start": start.json(unless: 0), "delay": delay.json(unless: 0),
      "duration": duration?.json, "easing": easing?.json, "from": from?.json,
    ])
  }
}

extension Text.Span {
  fileprivate var json: JSON {
    .object([
      "string": .string(string), "font": font.map(JSON.string), "size": size?.json, "weight": weight.map(JSON.integer),
      "italic": italic.map(JSON.bool), "color": color?.json,
    ])
  }
}

extension Text.Outline {
  fileprivate var json: JSON { .object(["width": width.json, "color": color.json]) }
}

extension Text.Box {
  fileprivate var json: JSON {
    .object(["color": color.json, "padding": padding.json, "cornerRadius": cornerRadius.json])
  }
}
