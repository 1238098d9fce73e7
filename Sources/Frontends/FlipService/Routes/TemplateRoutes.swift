import FlipEngine
import FlipHTTP
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire

extension API {
  func templateFolder() throws(Problem) -> TemplateFolder {
    guard let templates else {
      throw Problem(.notFound, "this daemon has no templates", remedy: "start it with --templates DIR")
    }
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

  func submitValues(_ call: APICall) throws -> HTTPResponse {
    let folder = try templateFolder()
    let base = try base(for: call, orElse: folder.outputBase)
    let limits = preparer.limits
    return try acceptOnce(call) { key in
      let entry = try folder.entry(named: call.names[0])
      return try queue.admission.holdingText(of: entry.textBytes + call.request.body.count, for: call.owner) { permit in
        var request = try PostedBody.request(for: entry.template, withValuesIn: call, base: base, limits: limits)
        request.paths.sender = .client(ofTemplateIn: folder.path, isDaemonShared: isShared)
        return try permit.reading(request, limits: limits) { try queue.accept($0, key: key) }
      }
    }
  }
}
