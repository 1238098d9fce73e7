import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire

extension API {
  func templateFolder() throws(Problem) -> TemplateFolder {
    guard let templates else { throw Problem(.notFound, "this daemon has no templates; start it with --templates DIR") }
    return templates
  }

  /// A broken template is listed with its mistakes, where its author will look for it.
  func listTemplates() throws -> HTTPResponse {
    let entries = try (templates?.names() ?? []).compactMap { name -> JSON? in
      do {
        let parameters = try templateFolder().entry(named: name).template.parameterListing
        return .object(["name": .string(name), "parameters": parameters])
      } catch {
        let problem = Problem(error)
        guard problem.code != .notFound else { return nil }
        let json = try Job.document(problem.jsonBytes(), limits: .widest)
        return .object(["name": .string(name), "parameters": .object([:]), "error": json])
      }
    }
    return HTTPResponse(.object(["templates": .array(entries)]))
  }

  func submitValues(_ call: Call) throws -> HTTPResponse {
    let folder = try templateFolder()
    let terms = try JobTerms(of: call, base: base(for: call, orElse: folder.outputBase))
    let limits = preparer.limits
    return try acceptOnce(call) { key in
      let entry = try folder.entry(named: call.names[0])
      return try queue.intake.holdingText(of: entry.textBytes + call.request.body.count, for: call.owner) { room in
        let posting = try Posting(call.request, of: .values, limits: limits)
        return try room.fill(entry.template, with: posting.values(), limits: limits) { filled in
          let submission = try queue.intake.checking(for: call.owner) {
            try filled.explaining { try self.submission(of: filled, in: folder, uploading: posting.uploads, on: terms) }
          }
          return try queue.accept(submission, key: key)
        }
      }
    }
  }

  private func submission(
    of filled: FilledTemplate, in folder: TemplateFolder, uploading uploads: [JSON.Member], on terms: JobTerms
  ) throws -> Submission {
    let limits = preparer.limits
    var job = try Job(filled.document, limits: limits)
    for upload in uploads {
      guard job.files[upload.key] == nil else {
        throw Problem(.forbiddenPath, "\(Suggestion.quote(upload.key)) is refused: \(TemplateScope.fixedFile)")
      }
      job.files[upload.key] = upload.value.text
    }
    let names = Set(uploads.map(\.key))
    var submission = terms.apply(to: Submission(filled, base: terms.base))
    submission.template = try TemplateScope(of: job, from: filled, in: folder.path, uploads: names, isShared: isShared)
    // A value that was sent as a part of its own would otherwise be dropped without a word.
    if let stray = names.subtracting(job.assets.map(\.asset.name)).min() {
      let remedy = "put values in the part \"values\", and there give each upload's name to the value that reads it"
      throw Problem(.badRequest, "the template reads no file \(Suggestion.quote(stray)); \(remedy)")
    }
    submission.checked = (job, try job.plans(limits: limits, numbered: terms.numbered))
    return submission
  }
}

extension FilledTemplate {
  /// Runs `body`, which works on the filled job. What it throws then points into the template.
  func explaining<Result>(_ body: () throws -> Result) throws(Problem) -> Result {
    do {
      return try body()
    } catch {
      throw Problem(error).explained(by: self)
    }
  }
}
