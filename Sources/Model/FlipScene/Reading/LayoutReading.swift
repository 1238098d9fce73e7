import FlipJSON

extension JSON {
  /// The 50 of `"50%"`. Only text of the job's own counts: to a value or a cell, `50%` is the number 0.5.
  var percentage: Double? {
    guard case .string(let text) = value, text.utf8.last == UInt8(ascii: "%") else { return nil }
    return Double(String(text.dropLast()).trimmed).flatMap { $0.isFinite ? $0 : nil }
  }
}

extension Field {
  /// Points, or the number of a percentage. `percentages()` tells which.
  func length(in range: ClosedRange<Double> = -largest...largest) -> Double? {
    guard let percentage = json.percentage else { return number(in: range) }
    if percentage < range.lowerBound { return expected("at least \(JSON.format(range.lowerBound))%") }
    return percentage <= range.upperBound ? percentage : expected("at most \(JSON.format(range.upperBound))%")
  }

  /// Which lengths of this layer, or of these animated values, are written as percentages.
  func percentages() -> Percentages {
    var found: Percentages = []
    for (key, flags) in Percentages.byKey {
      for (item, flag) in zip(json[key]?.items ?? [], flags) where item.percentage != nil { found.insert(flag) }
    }
    return found
  }

  func position() -> SIMD2<Double>? { pair { $0.length() } }

  func offset() -> SIMD3<Double>? {
    guard let parts = numbers(2...3, "[x, y] or [x, y, z]", each: { $0.length() }) else { return nil }
    guard parts.count > 2 else { return SIMD3(parts[0], parts[1], 0) }
    if json.items?.last?.percentage != nil { return fail("z cannot be a percentage, since a parent has no depth") }
    return SIMD3(parts)
  }

  func layerSize() -> Size? {
    let shape = "[width, height]"
    guard let items = json.items, items.count == 2 else { return expected(shape) }
    guard let sides = pair(shape, each: { $0.json.isNull ? 0 : $0.length(in: 0...Self.largest) }) else { return nil }
    if items.allSatisfy(\.isNull) { return fail("only one side may be null; leave \"size\" out for the default") }
    return Size(items[0].isNull ? nil : sides.x, items[1].isNull ? nil : sides.y)
  }

  func layerFrame() -> Rect? { rect { $0.length() } }

  func grid() -> Grid? {
    guard isObject(of: Keys.grid) else { return nil }
    guard let columns = self["columns"] else { return fail("the key \"columns\" is missing; add \"columns\": 4") }
    let gap = self["gap"]?.spacing() ?? .zero
    let padding = self["padding"]?.spacing() ?? .zero
    let count = columns.json.text?.lowercased() == "all" ? Grid.allColumns : columns.integer(in: 1...Self.largestWhole)
    return count.map { Grid(columns: $0, gap: gap, padding: padding) }
  }

  private func spacing() -> SIMD2<Double>? {
    json.items == nil ? nonNegative().map(SIMD2.init(repeating:)) : pair { $0.nonNegative() }
  }
}
