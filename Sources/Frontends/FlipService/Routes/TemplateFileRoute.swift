import FlipEngine
import FlipHTTP
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// What `GET /v1/templates/NAME.EXT` asks for.
private struct FileRequest {
  private static let timeParameter = "_time"

  let folder: TemplateFolder
  let format: FileFormat
  /// Nil for the whole animation.
  let time: Double?
  let job: JobRequest
  /// Follows from all of the above, and from none of the files that the template reads.
  let tag: EntityTag

  init(_ call: APICall, in folder: TemplateFolder, isShared: Bool) throws {
    self.folder = folder
    let file = call.names[0].utf8
    guard let dot = file.lastIndex(of: UInt8(ascii: ".")),
      let format = FileFormat(named: String(decoding: file[dot...].dropFirst(), as: UTF8.self))
    else {
      let formats = FileFormat.list()
      throw Problem(
        .notFound, "\(Suggestion.quote(call.names[0])) names no format", remedy: "ask for NAME.EXT, with \(formats)")
    }
    let entry = try folder.entry(named: String(decoding: file[..<dot], as: UTF8.self))
    self.format = format
    time = try call.seconds(Self.timeParameter) ?? (format.joinsByDefault ? nil : 0)

    guard call.request.isQueryUTF8 else {
      throw Problem(
        .badRequest, "the query is not UTF-8", remedy: "percent-encode its values as that, with %C3%A9 for é")
    }
    let given = call.request.query.filter { !$0.name.isEmpty && $0.name != Self.timeParameter }
    let values = Dictionary(given.map { ($0.name, $0.value) }) { _, later in later }
    let pairs = values.sorted { $0.key < $1.key }.flatMap { [$0.key, $0.value] }
    tag = EntityTag(of: [entry.tag.text, format.name, time.map { "\($0)" } ?? ""] + pairs)

    var job = JobRequest(.template(entry.pictureTemplate), base: folder.path)
    job.values = values.mapValues { Template.Value($0) }
    job.output = .format(format, time.map(OutputChoice.Frames.one) ?? .ownChoice)
    job.paths.sender = .client(ofTemplateIn: folder.path, isDaemonShared: isShared)
    job.user = call.owner
    self.job = job
  }

  func read(by preparer: Preparer) throws(Problem) -> ReadJob {
    do {
      return try job.read(limits: preparer.limits, access: preparer.access)
    } catch  where error.first.code == .unknownValue {
      // Here a value's name is a parameter of the URL.
      throw Problem(.badRequest, error.diagnostics.map(\.detail).joined(separator: "; "))
    }
  }
}

extension API {
  /// A request is queued by its size before its clips are measured. One that has any must not count as short.
  private static let framesOfUnmeasuredClip = 1000
  private static let mostChangesOfFonts = 3

  func templateFile(_ call: APICall) throws -> HTTPResponse {
    let folder = try templateFolder()
    let redactor = PathRedactor(folder: folder.path)
    do {
      var response = try answer(FileRequest(call, in: folder, isShared: isShared), for: call)
      response.warnings = response.warnings.map(redactor.diagnostic)
      return response
    } catch {
      throw redactor.problem(Problem(error))
    }
  }

  private func answer(_ request: FileRequest, for call: APICall) throws -> HTTPResponse {
    let needs = try request.folder.needs(of: request.tag) {
      try queue.admission.filling(for: call.owner) { try findNeeds(of: request) }
    }
    func fonts() throws -> String { needs.usesInstalledFonts ? try engine.fontsDigest(for: call.owner) : "" }
    // A file that was drawn while the fonts changed may be in either, and so fits no tag.
    for _ in 0..<Self.mostChangesOfFonts {
      let before = try fonts()
      let response = try answer(request, needing: needs, fonts: before, for: call)
      if try fonts() == before { return response }
    }
    throw Problem.fontsChanged
  }

  private func answer(_ request: FileRequest, needing needs: TemplateFolder.Needs, fonts: String, for call: APICall)
    throws
    -> HTTPResponse
  {
    let stamps = needs.assets.map { stamp(of: $0, within: needs.scope) }
    let toolchain = try toolchain(for: request.format)
    let tag = EntityTag(
      of: [request.tag.text, fonts] + toolchain + stamps.map { $0 ?? "" } + (needs.listedPictures ?? []))
    // With a file that cannot be opened, the drawing says what is wrong.
    if !stamps.contains(nil), let response = call.request.answerByConditions(on: tag) { return response }

    // Users share no rendering, so that nobody's quota refuses another's request.
    let socket = call.request.socket
    let rendering = try coalescer.share("\(call.owner) \(tag.text)") {
      socket.hasHungUp
    } work: { isWanted in
      func render() throws -> RenderedFile { try draw(request.job, while: isWanted) }
      if request.time != nil { return try queue.admission.drawingFrame(for: call.owner, render) }
      return try queue.admission.drawingAnimation(of: needs.work, for: call.owner, render)
    }
    return call.request.answer(withFileOf: rendering.file.size, tag: tag, send: rendering.response)
  }

  /// The job itself is dropped, so that requests that wait for their turn take no memory.
  private func findNeeds(of request: FileRequest) throws -> TemplateFolder.Needs {
    let read = try request.read(by: preparer)
    guard let scope = read.scope else { throw Problem(.internalError, "a template's values were not confined") }
    let job = read.job
    let plan = read.plans[0]
    let frames = plan.frames
    let count = frames.awaitsLength ? max(frames.count, Self.framesOfUnmeasuredClip) : frames.count
    return TemplateFolder.Needs(
      scope: scope, assets: job.assets.map(\.asset).filter { job.dataURI(of: $0) == nil },
      usesInstalledFonts: job.usesInstalledFonts,
      work: Lanes.work(frames: count, size: [plan.width, plan.height]),
      listedPictures: read.filled.listings.isEmpty ? nil : read.filled.listings.values.joined().sorted())
  }

  /// Nil for a file that cannot be opened.
  private func stamp(of asset: Asset, within scope: TemplateScope) -> String? {
    guard case .file(let path, let rules) = try? preparer.access.location(of: asset, within: scope) else { return nil }
    let pages = asset.pages == nil ? nil : PageFolder.pictures(at: path, rules: rules)
    guard let pages else { return try? rules.openFile(path).status().stamp }
    let stamps = try? pages.map { try $0 + rules.openFile(Path.resolve($0, in: path)).status().stamp }
    return stamps?.joined(separator: "/")
  }

  /// What else decides a file's bytes. A client that puts ranges together needs every byte to be the same.
  private func toolchain(for format: FileFormat) throws -> [String] {
    let drawing = [flipdVersion, try engine.capabilities().renderer]
    guard format.isVideo else { return drawing }
    // An encoder's bytes depend on its number of threads too.
    let encoder = try FileStatus(path: VideoEncoder.program())
    return drawing + ["\(engine.workers)", "\(encoder.size)", "\(encoder.modified)"]
  }
}
