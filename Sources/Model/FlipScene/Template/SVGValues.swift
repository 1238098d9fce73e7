/// A value in an SVG in a `data:` URI is read twice, first as part of a URI and then as XML. It must come through both.
extension TemplateString {
  private static let sectionStarts = ["cdata[", "cdata%5b"]
  private static let sectionEnds = ["]]>", "]]%3e", "%5d%5d"]
  private static let tagStarts = ["<", "%3c"]
  private static let tagEnds = [">", "%3e"]
  /// These mean nothing to either reader. They include all of base64, so that a picture in a cell does not grow.
  private static let plainMarks = " +/=.,:;_()".unicodeScalars

  /// Whether it is a `data:` URI in which the template itself writes an SVG. Where a cell holds all of the data, or
  /// base64, there is no markup for a value to break out of.
  var isSVG: Bool {
    guard Asset.isDataURI(fixedStart) else { return false }
    let own = parts.compactMap { $0.fixedText?.lowercased() }.joined()
    let halves = own.utf8.split(separator: UInt8(ascii: ","), maxSplits: 1)
    guard halves.count == 2, halves[0].lastStart(of: ";base64") == nil else { return false }
    return halves[1].lastStart(of: "svg") != nil
  }

  /// The URI in which each value is only characters. `texts` has one for each part.
  func svg(_ texts: [String]) -> String {
    var uri = ""
    var isInData = false
    var isInSection = false
    var isInTag = false
    func add(value cell: String) {
      let value = isInTag && !isInSection ? Self.colour(escapedIn: cell) ?? cell : cell
      if !isInData {
        uri += value
      } else if isInSection {
        // A CDATA section would show the references as they are written, so the value stands between two of them.
        uri += "]]>\(Self.escaped(value))<![CDATA["
      } else {
        uri += Self.escaped(value)
      }
    }
    for (part, text) in zip(parts, texts) {
      guard part.fixedText != nil else {
        add(value: text)
        continue
      }
      uri += text
      let bytes = text.lowercased().utf8
      isInData = isInData || bytes.contains(UInt8(ascii: ","))
      bytes.follow(&isInSection, starts: Self.sectionStarts, ends: Self.sectionEnds)
      bytes.follow(&isInTag, starts: Self.tagStarts, ends: Self.tagEnds)
    }
    return uri
  }

  /// The colour in a cell such as `%23f00`, whose author has escaped it for the URI. Nil for any other cell.
  private static func colour(escapedIn cell: String) -> String? {
    let mark = "%23"
    let digits = cell.dropFirst(mark.count)
    guard cell.hasPrefix(mark), [3, 4, 6, 8].contains(digits.count) else { return nil }
    return digits.allSatisfy { $0.isASCII && $0.isHexDigit } ? "#" + digits : nil
  }

  /// A value with XML's character references for all that could be markup. `%23` is their `#`, escaped for the URI.
  private static func escaped(_ value: String) -> String {
    var result = ""
    for scalar in value.unicodeScalars {
      let isAlphanumeric = ("a"..."z").contains(scalar) || ("A"..."Z").contains(scalar) || ("0"..."9").contains(scalar)
      if !isAlphanumeric, !plainMarks.contains(scalar) {
        result += "&%23\(allowedInXML(scalar).value);"
      } else if result.isEmpty {
        // After a percent sign of the template's own, plain digits would complete an escape.
        result += "%" + String(scalar.value, radix: 16)
      } else {
        result.unicodeScalars.append(scalar)
      }
    }
    return result
  }

  /// XML has no way to write most control characters, so a space stands in for them.
  private static func allowedInXML(_ scalar: Unicode.Scalar) -> Unicode.Scalar {
    let isControl = scalar < " " && !"\t\n\r".unicodeScalars.contains(scalar)
    return isControl || scalar == "\u{fffe}" || scalar == "\u{ffff}" ? " " : scalar
  }
}

extension Collection<UInt8> {
  /// Sets `isInside` by whichever of the words comes last in these bytes. With none of them, it stays as it is.
  fileprivate func follow(_ isInside: inout Bool, starts: [String], ends: [String]) {
    switch (starts.compactMap(lastStart).max(), ends.compactMap(lastStart).max()) {
    case (let start?, let end?): isInside = start > end
    case (.some, nil): isInside = true
    case (nil, .some): isInside = false
    case (nil, nil): break
    }
  }

  /// How many bytes stand before the last place at which `word` does.
  fileprivate func lastStart(of word: String) -> Int? {
    let bytes = Array(self)
    return bytes.indices.last { bytes[$0] == word.utf8.first && bytes[$0...].starts(with: word.utf8) }
  }
}
