import FlipJSON

extension Job {
  /// Reads and checks a job file's bytes. The error lists all of its mistakes.
  ///
  /// Its placeholders are filled in with its own `values` and defaults. `Template` takes other values.
  public init(parsing bytes: some Sequence<UInt8>) throws(Problem) {
    self = try Template(parsing: bytes).job()
  }

  /// Reads and checks a job that is parsed already, and filled in if it was a template. The error lists all of its mistakes.
  package init(_ json: JSON, limits: Limits) throws(Problem) {
    let root = Field(root: json, limits: limits)
    let job = root.job()
    try Problem.check(root.findings.mistakes.sortedByLine())
    guard let job else { throw Problem(.internalError, "the job was refused for no reason") }
    self = job
  }

  /// As much of a job as can be read, whatever its mistakes. It tells which files the job names, and must not be drawn.
  package static func salvaged(from json: JSON, limits: Limits) -> Job? { Field(root: json, limits: limits).job() }

  /// Refuses a job's text that is past the limit `jobBytes`.
  package static func checkSize(of bytes: [UInt8], limits: Limits) throws(Problem) {
    guard bytes.count > limits.count(.jobBytes) else { return }
    throw Problem(
      .limitExceeded, limits.complaint("the job has \(bytes.count) bytes or more", past: .jobBytes), pointer: "")
  }

  /// The JSON of a job file, not yet checked as a job.
  package static func document(_ bytes: [UInt8], limits: Limits) throws(Problem) -> JSON {
    try checkSize(of: bytes, limits: limits)
    var reader = JSONReader(bytes, maxDepth: limits.count(.jsonDepth), maxValues: limits.count(.jsonValues))
    do {
      return try reader.document()
    } catch {
      let limit: Limits.Name? =
        switch error.cause {
        case .syntax: nil
        case .tooDeep: .jsonDepth
        case .tooManyValues: .jsonValues
        }
      let message = limit.map { limits.complaint(error.message, past: $0) } ?? error.message
      let origin = Diagnostic.Origin(line: error.line, column: error.column)
      throw Problem(Diagnostic(limit == nil ? .invalidJSON : .limitExceeded, message, origin: origin))
    }
  }
}

extension Field {
  private static let versions = 1...1_000_000

  fileprivate func job() -> Job? {
    // A newer job would only give a long list of unknown keys.
    if let field = self["version"], let version = field.integer(in: Self.versions), version > Job.formatVersion {
      return field.fail(
        "this flipd reads version \(Job.formatVersion) of the job format, not \(version); upgrade flipd")
    }
    guard isObject(of: Keys.job) else { return nil }
    if self["size"] == nil { report("the key \"size\" is missing; add \"size\": [width, height]") }
    let size = self["size"]?.pair("[width, height]") { $0.positive() }
    return Job(size: size ?? .one) { job in
      job.pixelRatio = self["pixelRatio"]?.positive()
      job.fps = self["fps"]?.frameRate()
      job.duration = self["duration"]?.nonNegative()
      job.background = self["background"]?.color()
      job.sublayerPerspective = self["sublayerPerspective"]?.viewerDistance()
      job.motionBlur = self["motionBlur"]?.number(in: Job.shutterAngles)
      findings.hasMotionBlur = (job.motionBlur ?? 0) > 0
      job.layers = self["layers"]?.layers(depth: 1) ?? []
      job.grid = self["grid"]?.grid()
      job.audio = self["audio"]?.sounds() ?? []
      job.files = self["files"]?.entries { $0.dataURI() } ?? [:]
      job.output = self["output"]?.output()
      job.outputs += self["outputs"]?.outputs() ?? []
      if self["output"] != nil {
        self["outputs"]?.report("\"outputs\" cannot stand beside \"output\"; keep one of them")
      }
    }
  }

  private func dataURI() -> String? {
    guard let text = json.text, Asset.isDataURI(text) else { return expected("a data: URI, as in \"data:;base64,…\"") }
    return text
  }

  func frameRate() -> Double? { number(in: Job.frameRates) }

  var isNone: Bool { json.text?.lowercased() == "none" }

  func viewerDistance() -> Double? {
    if isNone { return nil }
    return json.double == nil ? expected("a distance or \"none\"") : positive()
  }
}

extension [Diagnostic] {
  package func sortedByLine() -> [Diagnostic] { sorted { $0.origin.line ?? 0 < $1.origin.line ?? 0 } }
}
