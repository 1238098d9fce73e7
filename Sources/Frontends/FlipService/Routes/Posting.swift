import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import FoundationEssentials

/// What a request says of its job besides the job itself.
struct JobTerms {
  let base: String
  let owner: UInt32
  let numbered: [Bool]

  init(of call: Call, base: String) throws(Problem) {
    self.base = base
    owner = call.owner
    numbered = try call.flags("numbered")
  }

  func apply(to submission: Submission) -> Submission {
    var submission = submission
    submission.numbered = numbered
    submission.user = owner
    return submission
  }
}

/// The body of a request that brings a job or a template's values, as JSON alone or as a form with files.
struct Posting {
  /// The names of the parts that are no files.
  enum Subject: String {
    case job, values
  }

  private static let uriStart = "data:;base64,"

  private let limits: Limits
  private var job: [UInt8]?
  private var valuesText: [UInt8]?
  /// The files as `data:` URIs, by their names.
  private(set) var uploads: [JSON.Member] = []

  /// A job that is stored already.
  init(job: [UInt8], limits: Limits) {
    self.job = job
    self.limits = limits
  }

  /// Takes the request's body. One that is no form is the `subject`.
  init(_ request: HTTPRequest, of subject: Subject = .job, limits: Limits) throws {
    self.limits = limits
    let body = try request.body.take()
    let type = request.headers["content-type"] ?? ""
    let isForm = Form.holds(body, ofType: type)
    let parts = isForm ? try Form(body, ofType: type).parts : [Form.Part(name: subject.rawValue, bytes: body)]
    var names: Set<String> = []
    for part in parts {
      guard names.insert(part.name).inserted else {
        throw Problem(.badRequest, "the form has two parts named \(Suggestion.quote(part.name)); keep one")
      }
      switch Subject(rawValue: part.name) {
      case .job: job = part.bytes
      case .values: valuesText = part.bytes
      case nil: uploads.append(JSON.Member(part.name, .string(Self.uriStart + Data(part.bytes).base64EncodedString())))
      }
    }
    if subject == .values, job != nil {
      throw Problem(.badRequest, "a template takes no part \"job\"; put its values in the part \"values\"")
    }
    // The journal and the workers get the files inside the job's text.
    let stored = uploads.reduce(job?.count ?? 0) { $0 + ($1.value.text?.utf8.count ?? 0) }
    guard stored <= limits.count(.jobBytes) else {
      let size = "with its files in base64, the job has \(stored) bytes"
      throw Problem(.tooLarge, limits.complaint(size, past: .jobBytes))
    }
  }

  /// Whether values came with it. A job is then a template, whatever it holds.
  var hasValues: Bool { valuesText?.isEmpty == false }

  /// None for an empty body.
  func values() throws -> [String: Template.Value] {
    guard hasValues, let valuesText else { return [:] }
    guard let members = try Job.document(valuesText, limits: limits).members else {
      throw Problem(.badRequest, "the values should be a JSON object, as in {\"name\": \"Ace\"}")
    }
    return Dictionary(members.map { ($0.key, Template.Value(json: $0.value)) }) { _, later in later }
  }

  /// The posted job, with the uploads among its `files`.
  func document() throws -> JSON {
    guard let job else {
      throw Problem(.badRequest, "the form has no part \"job\"; add one, as curl's -F job=@job.json does")
    }
    var document = try Job.document(job, limits: limits)
    let own = document["files"].flatMap { $0.isNull ? nil : $0 } ?? .object([:])
    // A `files` that is no object is left for the job's reader to report.
    guard !uploads.isEmpty, let members = own.members else { return document }
    let taken = Set(members.map(\.key))
    if let twin = uploads.first(where: { taken.contains($0.key) }) {
      throw Problem(.badRequest, "\(Suggestion.quote(twin.key)) is both a part and in the job's \"files\"; keep one")
    }
    document["files"] = JSON(.object(members + uploads), line: own.line)
    return document
  }

  /// Runs `body` with the posted job, filled in for the `Preparer`.
  func withSubmission<Result>(on terms: JobTerms, in room: Intake.Room, _ body: (Submission) throws -> Result) throws
    -> Result
  {
    let template = try Template(document(), isGivenValues: hasValues)
    return try room.fill(template, with: values(), limits: limits) { filled in
      // A job that came whole is stored as it was written.
      let text = uploads.isEmpty ? job : nil
      let submission = Submission(filled, writtenAs: text, base: terms.base)
      try Job.checkSize(of: submission.text, limits: limits)
      return try body(terms.apply(to: submission))
    }
  }
}
