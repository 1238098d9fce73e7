import FlipJSON
import FlipProtocol

/// A file in the gl-transitions format. Its uniforms become constants, and every line keeps its number.
package struct TransitionSource {
  private struct Uniform {
    let name: String
    /// As its comment gives it.
    let defaultValue: String?
  }

  private struct Declaration {
    /// From `uniform` to the semicolon.
    let range: Range<Int>
    let type: String
    let uniforms: [Uniform]
  }

  private static let largestFileMebibytes = 1
  private static let longestQuotedLog = 300
  private static let precisions: Set = ["lowp", "mediump", "highp"]
  /// flipd's preamble has these, which older files declare themselves.
  private static let builtInUniforms: Set = ["progress", "ratio"]
  private static let lineFeed = UInt8(ascii: "\n")

  private let bytes: [UInt8]
  private let declarations: [Declaration]

  /// Throws if the file is too large or cannot be read. Only OpenGL finds mistakes in the code.
  package init(_ file: AssetFile) throws {
    self.init(TextDecoding.utf8(from: try file.bytes(mebibytesAtMost: Self.largestFileMebibytes)))
  }

  /// Takes UTF-8.
  package init(_ text: [UInt8]) {
    let shader = ShaderText(text)
    bytes = shader.bytes
    declarations = shader.statements.compactMap { Self.declaration(in: $0, of: shader) }
  }

  /// Each uniform, and how many numbers it takes. A sampler takes none.
  package var uniforms: [String: Int] {
    var counts: [String: Int] = [:]
    for declaration in declarations {
      for uniform in declaration.uniforms { counts[uniform.name] = Self.numberCount(of: declaration.type) }
    }
    return counts
  }

  /// The source with each uniform set to its given value, or else to its default.
  package func text(with values: [String: [Double]]) -> String {
    var text: [UInt8] = []
    var copied = 0
    for declaration in declarations where declaration.type != "sampler2D" {
      text += bytes[copied..<declaration.range.lowerBound]
      for uniform in declaration.uniforms where !Self.builtInUniforms.contains(uniform.name) {
        let given = values[uniform.name]?.map { String(Float($0)) }.joined(separator: ", ")
        let value = given ?? uniform.defaultValue ?? "0"
        text += "\(declaration.type) \(uniform.name) = \(declaration.type)(\(value));".utf8
      }
      text += bytes[declaration.range].filter { $0 == Self.lineFeed }
      copied = declaration.range.upperBound
    }
    text += bytes[copied...]
    return Self.withoutVersion(text)
  }

  /// Mesa's log as a problem. Its lines read `0:LINE(COLUMN): error: …`.
  package static func problem(fromLog log: String) -> Problem {
    let firstError = log.split(separator: "\n").first { $0.split(separator: " ").contains("error:") }
    let complaint = firstError ?? log.prefix(longestQuotedLog)
    let parts = complaint.split(separator: ":", maxSplits: 3)
    guard parts.count == 4, let line = Int(parts[1].prefix(while: \.isNumber)) else {
      return Problem(.badInput, "does not link (\(complaint)); it must define vec4 transition(vec2 uv), and no main")
    }
    return Problem(.badInput, "does not compile: line \(line):\(parts[3])")
  }

  /// Empties each `#version` line, since the preamble has one. Lines are split as bytes: CR LF is one `Character`.
  private static func withoutVersion(_ text: [UInt8]) -> String {
    let lines = text.split(separator: lineFeed, omittingEmptySubsequences: false).map { bytes in
      let line = String(decoding: bytes, as: UTF8.self)
      return line.drop(while: \.isWhitespace).hasPrefix("#version") ? "" : line
    }
    return lines.joined(separator: "\n")
  }

  /// Nil unless the statement ends in `uniform`, a known type and some names. A directive's words may come before.
  private static func declaration(in statement: ShaderText.Statement, of shader: ShaderText) -> Declaration? {
    let words = statement.words.filter { !precisions.contains($0.text) }
    let keyword = words.indices.dropLast(2).first { index in
      words[index].text == "uniform" && numberCount(of: words[index + 1].text) != nil
    }
    guard let keyword else { return nil }
    let names = words[(keyword + 2)...]
    let sharedDefault = shader.comment(after: statement).flatMap(defaultValue(in:))
    let nextEnds = names.dropFirst().map(\.range.upperBound) + [statement.semicolon]
    let uniforms = zip(names, nextEnds).map { name, nextEnd in
      guard let ownComment = shader.comment(in: name.range.upperBound..<nextEnd) else {
        return Uniform(name: name.text, defaultValue: sharedDefault)
      }
      return Uniform(name: name.text, defaultValue: defaultValue(in: ownComment))
    }
    let range = words[keyword].range.lowerBound..<statement.semicolon + 1
    return Declaration(range: range, type: words[keyword + 1].text, uniforms: uniforms)
  }

  /// How many numbers a type takes. Nil for one that a job cannot set.
  private static func numberCount(of type: String) -> Int? {
    switch type {
    case "sampler2D": return 0
    case "float", "int", "bool": return 1
    default: break
    }
    let size = type.last?.wholeNumberValue ?? 1
    switch type.dropLast() {
    case "vec", "ivec", "bvec": return size
    case "mat": return size * size
    default: return nil
    }
  }

  /// The value in a comment such as `= vec2(1.0, 0.5); the direction`, without the words that follow it.
  private static func defaultValue(in comment: String) -> String? {
    let rest = comment.drop(while: \.isWhitespace)
    guard rest.first == "=" else { return nil }
    var depth = 0
    let value = rest.dropFirst().drop(while: \.isWhitespace).prefix { character in
      if character == "(" { depth += 1 }
      if character == ")" { depth -= 1 }
      let endsValue = character.isWhitespace || ";,/".contains(character)
      return depth > 0 || !endsValue
    }
    return value.isEmpty ? nil : value.split(whereSeparator: \.isNewline).joined()
  }
}
