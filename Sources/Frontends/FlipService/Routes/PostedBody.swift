import FlipEngine
import FlipHTTP
import FlipJSON
import FlipProtocol
import FlipScene
import FoundationEssentials

/// The body of a request that brings a job or a template's values, as JSON alone or as a form with files.
struct PostedBody {
  /// The names of the parts that are no files.
  private enum Subject: String {
    case job, values
  }

  private static let uriStart = "data:;base64,"

  private let limits: Limits
  private var job: [UInt8]?
  private var valuesText: [UInt8] = []
  /// The files as `data:` URIs, by their names.
  private var uploads: [String: String] = [:]

  /// The request for the job in a call's body.
  static func request(ofJobIn call: APICall, base: String, limits: Limits) throws -> JobRequest {
    let posted = try PostedBody(call.request, of: .job, limits: limits)
    guard let job = posted.job else {
      throw Problem(.badRequest, "the form has no part \"job\"", remedy: "add one, as curl's -F job=@job.json does")
    }
    return try posted.request(for: .text(job), in: call, base: base)
  }

  /// The request for a template with the values in a call's body.
  static func request(for template: Template, withValuesIn call: APICall, base: String, limits: Limits) throws
    -> JobRequest
  {
    let posted = try PostedBody(call.request, of: .values, limits: limits)
    guard posted.job == nil else {
      throw Problem(.badRequest, "a template takes no part \"job\"", remedy: "put its values in the part \"values\"")
    }
    return try posted.request(for: .template(template), in: call, base: base)
  }

  /// Takes the request's body. One that is no form is the `subject`.
  private init(_ request: HTTPRequest, of subject: Subject, limits: Limits) throws {
    self.limits = limits
    let body = try request.body.take()
    let type = request.headers["content-type"] ?? ""
    let isForm = MultipartForm.holds(body, ofType: type)
    let parts =
      isForm ? try MultipartForm(body, ofType: type).parts.map { ($0.name, $0.bytes) } : [(subject.rawValue, body)]
    var names: Set<String> = []
    for (name, bytes) in parts {
      guard names.insert(name).inserted else {
        throw Problem(.badRequest, "the form has two parts named \(Suggestion.quote(name))", remedy: "keep one")
      }
      switch Subject(rawValue: name) {
      case .job: job = bytes
      case .values: valuesText = bytes
      case nil: uploads[name] = Self.uriStart + Data(bytes).base64EncodedString()
      }
    }
    // The journal and the workers get the files inside the job's text.
    let stored = uploads.values.reduce(job?.count ?? 0) { $0 + $1.utf8.count }
    guard stored <= limits.count(.jobBytes) else {
      let size = "with its files in base64, the job has \(stored) bytes"
      throw Problem(.tooLarge, limits.complaint(size, past: .jobBytes))
    }
  }

  private func request(for source: JobRequest.Source, in call: APICall, base: String) throws -> JobRequest {
    var request = JobRequest(source, base: base)
    request.values = try values()
    request.uploads = uploads
    request.layouts = try call.layouts()
    request.user = call.owner
    return request
  }

  /// None for an empty body.
  private func values() throws -> [String: Template.Value] {
    guard !valuesText.isEmpty else { return [:] }
    guard let members = try Job.document(valuesText, limits: limits).members else {
      throw Problem(.badRequest, "the values should be a JSON object, as in {\"name\": \"Ace\"}")
    }
    return Dictionary(members.map { ($0.key, Template.Value(json: $0.value)) }) { _, later in later }
  }
}
