import FlipJSON
import FlipProtocol
import FlipScene

/// A template in the daemon's `--templates` folder.
public struct OfferedTemplate: Hashable, Sendable {
  /// One of a template's `parameters`, or a placeholder that has no entry there.
  public struct Parameter: Hashable, Sendable {
    /// The placeholder's name.
    public let name: String
    /// The name of the value that it is made from. Nil when it is given under its own name.
    public let from: String?
    /// What the template says of it.
    public let description: String?
    /// Its `default`: a text as it is, and anything else as JSON. Nil when it has none.
    public let defaultText: String?
    /// The entries of its `map`. Empty when it has none.
    public let choices: [String]
  }

  /// Its file's name, without `.json`.
  public let name: String
  /// In the template's order.
  public let parameters: [Parameter]
  /// Why the daemon cannot read it. It then has no parameters.
  public let error: Problem?
}

/// What a template gave for some values.
public struct TemplateFile: Sendable {
  /// The whole file.
  public let bytes: [UInt8]
  /// Such as `image/gif`.
  public let mediaType: String
  /// What was not drawn as the template asks.
  public let warnings: [String]
}

extension Client {
  /// The templates that the daemon offers.
  public func templates() throws -> [OfferedTemplate] {
    // `Decodable` would lose the order of the parameters.
    try call("GET", ["templates"]).parsed { body in
      var reader = JSONReader(body)
      return try reader.document()["templates"]?.items?.compactMap(OfferedTemplate.init)
    }
  }

  /// Draws a template with these values, and stores nothing. `name` is the template's, with the extension of the format
  /// that is wanted, as in `card.gif`. A still picture shows the frame at `time`, in seconds.
  ///
  /// It throws `notFound` for an unknown template, and a `Problem` that names a missing, unknown or unusable value.
  public func templateFile(_ name: String, values: [String: Template.Value] = [:], time: Double? = nil) throws
    -> TemplateFile
  {
    var query: [String: String?] = values.mapValues(\.json.plainText)
    if let time { query["_time"] = "\(time)" }
    let answer = try call("GET", ["templates", name], query)
    let mediaType = answer.text(in: "content-type") ?? ""
    return TemplateFile(bytes: try answer.body(), mediaType: mediaType, warnings: answer.warnings)
  }

  /// Queues the job that a template gives with these values. Otherwise it is like `submit(_:)`.
  public func submit(template name: String, values: [String: Template.Value] = [:], idempotencyKey: String? = nil)
    throws -> JobStatus
  {
    let body = Template.Value(values).json.bytes
    return try call("POST", ["templates", name, "jobs"], idempotencyKey: idempotencyKey, body: body).decoded()
  }
}

extension OfferedTemplate {
  fileprivate init?(_ entry: JSON) {
    guard let name = entry["name"]?.text else { return nil }
    self.name = name
    error = entry["error"].flatMap { try? Problem(json: $0.bytes) }
    parameters = (entry["parameters"]?.members ?? []).map { member in
      let keys = member.value
      return Parameter(
        name: member.key, from: keys["from"]?.text, description: keys["description"]?.text,
        defaultText: keys["default"]?.plainText, choices: keys["map"]?.members?.map(\.key) ?? [])
    }
  }
}

extension JSON {
  /// A text without its quotes, and anything else as JSON. That is how a query holds a value.
  fileprivate var plainText: String { text ?? compact }
}
