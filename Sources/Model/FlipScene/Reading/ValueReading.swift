import FlipJSON

// The plain values that keys have. Each reading reports what is wrong with the field, and then gives nil.

extension Field {
  // MARK: Numbers

  func number(in range: ClosedRange<Double> = -largest...largest) -> Double? {
    guard let number = json.double else { return expected("a number") }
    if number < range.lowerBound { return expected("at least \(JSON.format(range.lowerBound))") }
    guard number <= range.upperBound else { return expected("at most \(JSON.format(range.upperBound))") }
    return number
  }

  func nonNegative() -> Double? { number(in: 0...Self.largest) }

  func blurRadius() -> Double? { number(in: 0...LayerFilter.largestBlur) }

  func positive() -> Double? {
    if let number = json.double, number <= 0 { return expected("more than 0") }
    return number(in: 1 / Self.largest...Self.largest)
  }

  func integer(in range: ClosedRange<Int>) -> Int? {
    guard let number = number(in: Double(range.lowerBound)...Double(range.upperBound)) else { return nil }
    return Int(exactly: number) ?? expected("a whole number")
  }

  // MARK: Lists of numbers

  /// A list of so many numbers. `shape` shows it, as in `[x, y]`.
  func numbers(_ counts: ClosedRange<Int>, _ shape: String, each: (Field) -> Double? = { $0.number() }) -> [Double]? {
    guard let count = json.items?.count, counts.contains(count) else { return expected(shape) }
    guard let numbers = list(of: "numbers", each), numbers.count == count else { return nil }
    return numbers
  }

  func pair(_ shape: String = "[x, y]", each: (Field) -> Double? = { $0.number() }) -> SIMD2<Double>? {
    numbers(2...2, shape, each: each).map { SIMD2($0[0], $0[1]) }
  }

  func numberOrPair() -> SIMD2<Double>? { json.items == nil ? number().map(SIMD2.init(repeating:)) : pair() }

  func rect(each: (Field) -> Double? = { $0.number() }) -> Rect? {
    guard let parts = numbers(4...4, "[x, y, width, height]", each: each) else { return nil }
    let rect = Rect(parts[0], parts[1], parts[2], parts[3])
    return rect.size.min() < 0 ? fail("the width and the height cannot be negative") : rect
  }

  func crop() -> Rect? {
    guard let crop = rect() else { return nil }
    if crop.size.min() <= 0 { return fail("a crop needs a width and a height above 0") }
    // Thirds and sevenths are typed rounded, and may overshoot a little.
    let overshoot = 0.002
    guard crop.origin.min() > -overshoot, crop.end.max() < 1 + overshoot else {
      return fail("this reaches outside the image; a crop is [x, y, width, height] in 0…1 of the image's size")
    }
    return crop
  }

  // MARK: Words

  /// A table's cell may also say `TRUE`, `1` or `0`.
  func bool() -> Bool? {
    switch json.value {
    case .cell("1", _): true
    case .cell("0", _): false
    default: json.flag ?? expected("true or false")
    }
  }

  func textOrNumber() -> String? { json.text ?? json.double.map(JSON.format) ?? expected("text in quotes") }

  func choice<Choice: CaseIterable & RawRepresentable<String>>() -> Choice? {
    choice(among: Choice.allCases.map { ($0.rawValue, $0) })
  }

  func choice<Value>(among choices: [(name: String, value: Value)]) -> Value? {
    var names: [String] { choices.map(\.name) }
    guard let text = json.text else { return expected("one of " + names.joined(separator: ", ")) }
    if let choice = choices.first(where: { $0.name == text }) { return choice.value }
    return fail("\(Suggestion.quote(text)) is not known" + Suggestion.advice(for: text, among: names))
  }

  func color() -> Color? {
    if json.items != nil {
      guard let parts = numbers(3...4, "[r, g, b, a] in 0…1", each: { $0.number(in: 0...1) }) else { return nil }
      return Color(red: parts[0], green: parts[1], blue: parts[2], alpha: parts.count > 3 ? parts[3] : 1)
    }
    guard let text = json.text, !text.isEmpty else { return expected("a colour") }
    if let color = Color(text) { return color }
    if text.split(separator: "(").first?.hasSuffix("-gradient") == true {
      return fail("a gradient is not a colour; give the face \"gradient\": {\"colors\": […]}")
    }
    if text.contains("(") {
      return fail(
        "\(Suggestion.quote(text)) is not a colour; write it as in rgb(255, 128, 0), rgb(255 128 0 / 50%) "
          + "or hsl(30, 100%, 50%)")
    }
    let lacksHash = Color("#" + text) != nil
    let meant = lacksHash ? "#" + text : Suggestion.nearMiss(of: text, among: Color.named.keys.sorted())
    let advice = meant.map { "did you mean \"\($0)\"?" } ?? "write #rrggbb, #rrggbbaa or a CSS name"
    return fail("\(Suggestion.quote(text)) is not a colour; \(advice)")
  }

  /// A path, a name in `files` or a `data:` URI.
  func fileName() -> String? {
    guard let name = json.text, !name.isEmpty else { return expected("a file's path") }
    if Asset.isDataURI(name) { return name }
    if name.utf8.count > PathPattern.mostBytes {
      return fail("a path has at most \(PathPattern.mostBytes) bytes; a file's contents go in a data: URI")
    }
    if name.utf8.contains(0) { return fail("a path cannot hold a NUL character") }
    let scheme = name.prefix { $0.isASCII && $0.isLetter }
    if !scheme.isEmpty, name.dropFirst(scheme.count).hasPrefix("://") {
      return fail("flipd fetches no URLs; download the file, and give its path or a data: URI")
    }
    return name
  }
}
