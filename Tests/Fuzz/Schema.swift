import FlipJSON
import FlipScene
import Posix

/// One node of docs/job.schema.json. The fuzzer knows a job's keys only from there, so it covers new ones by itself.
///
/// Placeholders and a template's own keys are left out. `TemplateFuzzing` adds them to a job.
final class Schema {
  enum Shape {
    case oneOf([JSON])
    case anyOf([Schema])
    case number(ClosedRange<Double>, isWhole: Bool)
    case string
    case array(of: Schema, counts: ClosedRange<Int>)
    case object(keys: [Key])
  }

  struct Key {
    let name: String
    let schema: Schema
    let isRequired: Bool
  }

  /// The schema leaves these two bounds to the manual.
  private static let largestNumber = 1e9
  private static let smallestPositive = 1e-9
  private static let placeholderPattern = #"\{\{"#
  /// Says what an object may be that stands in for a plain value.
  private static let varying = "#/$defs/varying"
  /// For the only other pattern.
  private static let percentages = ["0%", "50%", "1e-9%", "1e9%", "-1e9%"]
  private static let templateKeys = Keys.template + Keys.conditions + Keys.repetition

  private(set) var shape = Shape.string

  /// Whether it is a list of objects, such as layers. Most keys can be reached only through those.
  var isBranch: Bool {
    if case .array(let item, _) = shape, case .object = item.shape { true } else { false }
  }

  /// The schema of a whole job, and the name of every key in it.
  static func ofJob() throws -> (root: Schema, keyNames: Set<String>) {
    var reader = JSONReader(try Descriptor.reading(Campaign.repository + "/docs/job.schema.json").readAll())
    var compiler = Compiler(document: try reader.document())
    let root = try compiler.schema(of: compiler.document)
    return (root, compiler.keyNames)
  }

  private struct Compiler {
    let document: JSON
    var keyNames: Set<String> = []
    var byReference: [String: Schema] = [:]

    private static func withoutPlaceholder(_ choices: [JSON]) -> [JSON] {
      choices.filter { $0["$ref"]?.text != "#/$defs/placeholder" }
    }

    mutating func schema(of json: JSON) throws -> Schema {
      if let choices = json["anyOf"]?.items.map(Self.withoutPlaceholder), choices.count == 1 {
        return try schema(of: choices[0])
      }
      guard let reference = json["$ref"]?.text, reference != varying else { return Schema(try shape(of: json)) }
      if let known = byReference[reference] { return known }
      // It is listed before it is filled in, since a layer holds layers.
      let schema = Schema(.string)
      byReference[reference] = schema
      let target = reference.split(separator: "/").dropFirst().reduce(document) { $0[String($1)] ?? .null }
      schema.shape = try self.schema(of: target).shape
      return schema
    }

    private mutating func shape(of json: JSON) throws -> Shape {
      if let values = json["enum"]?.items ?? json["const"].map({ [$0] }) { return .oneOf(values) }
      if let examples = json["examples"]?.items { return .anyOf([Schema(.oneOf(examples)), Schema(.string)]) }
      if let choices = (json["anyOf"] ?? json["oneOf"])?.items {
        return .anyOf(try Self.withoutPlaceholder(choices).map { try schema(of: $0) })
      }
      if let types = json["type"]?.items?.compactMap(\.text) {
        let plain = types.filter { type in
          let isPlaceholder = type == "string" && json["pattern"]?.text == placeholderPattern
          let isVariation = type == "object" && json["$ref"]?.text == varying
          return !isPlaceholder && !isVariation
        }
        if plain.count == 1 { return try shape(of: json, as: plain[0]) }
        return .anyOf(try plain.map { Schema(try shape(of: json, as: $0)) })
      }
      return try shape(of: json, as: json["type"]?.text)
    }

    private mutating func shape(of json: JSON, as type: String?) throws -> Shape {
      switch type {
      case "null": return .oneOf([.null])
      case "boolean": return .oneOf([.bool(true), .bool(false)])
      case "string": return json["pattern"] == nil ? .string : .oneOf(percentages.map(JSON.string))
      case "number", "integer":
        let least = json["minimum"]?.double ?? json["exclusiveMinimum"]?.double.map { $0 + smallestPositive }
        let most = json["maximum"]?.double ?? largestNumber
        return .number((least ?? -largestNumber)...most, isWhole: type == "integer")
      case "array":
        let least = Int(json["minItems"]?.double ?? 1)
        // A long list would seldom have nothing but sound items.
        let most = json["maxItems"]?.double.map { min(Int($0), least + 1) } ?? least + 1
        return .array(of: try schema(of: json["items"] ?? .object(["type": .string("number")])), counts: least...most)
      case "object":
        let keys = try keys(of: json)
        // A condition stands for two keys of which an object has exactly one.
        let rivals = ["if", "else"].compactMap { json[$0]?["required"]?.items?.first?.text }
        if rivals.isEmpty { return .object(keys: keys) }
        return .anyOf(
          rivals.map { chosen in
            let others = keys.filter { !rivals.contains($0.name) }
            let own = keys.filter { $0.name == chosen }.map { Key(name: $0.name, schema: $0.schema, isRequired: true) }
            return Schema(.object(keys: own + others))
          })
      default: throw Campaign.Broken(promise: "the fuzzer can read this part of the schema: \(json.compact)")
      }
    }

    private mutating func keys(of json: JSON) throws -> [Key] {
      // A reveal's `stagger` is a job's own key.
      let leftOut = json["properties"]?["by"] == nil ? templateKeys : []
      guard let members = json["properties"]?.members?.filter({ !leftOut.contains($0.key) }) else {
        let value = try schema(of: json["additionalProperties"] ?? .null)
        return ["a.png", "amount"].map { Key(name: $0, schema: value, isRequired: false) }
      }
      let required = json["required"]?.items?.compactMap(\.text) ?? []
      keyNames.formUnion(members.map(\.key))
      return try members.map {
        Key(name: $0.key, schema: try schema(of: $0.value), isRequired: required.contains($0.key))
      }
    }
  }

  private init(_ shape: Shape) { self.shape = shape }
}
