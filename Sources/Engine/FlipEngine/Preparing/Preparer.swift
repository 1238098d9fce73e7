import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Checks all that can be known of a job before a frame is drawn, so that most failures come at once.
///
/// Many threads may call it together. Each blocks while a worker opens the job's files and sets its texts, since this
/// process links no decoders.
package final class Preparer: Sendable {
  /// How closely a job is checked.
  package enum Depth: Sendable {
    /// Reads only the start of each file.
    case headers
    /// Decodes every image to its end.
    case thorough
    /// For a job that has begun. Free room is not checked, since the job's own frames may have taken it.
    case resuming
  }

  package let limits: Limits
  package let access: Access
  private let engine: Engine
  private let assets: AssetCheck

  package init(engine: Engine, access: Access = Access()) {
    self.engine = engine
    self.access = access
    limits = engine.limits
    assets = AssetCheck(engine: engine, access: access)
  }

  /// The folders and files that change when the installed fonts do. Empty until a job has needed those.
  package var fontSources: FileStamps { engine.fonts.sources }

  /// Reads a request under the engine's limits, and prepares its job.
  package func prepare(_ request: JobRequest, depth: Depth = .headers) throws(Problem) -> PreparedJob {
    try prepare(request.read(limits: limits, access: access), depth: depth)
  }

  /// Has a worker look at a job's files and texts, and checks its outputs. Its mistakes and its warnings come out in
  /// terms of what the user wrote.
  package func prepare(_ read: ReadJob, depth: Depth = .headers) throws(Problem) -> PreparedJob {
    // A client reads a job under wider limits than an engine has.
    guard read.limits == limits else { return try prepare(read.request, depth: depth) }
    let read = try listingFolders(of: read)
    do {
      var prepared = try check(read, depth: depth)
      prepared.warnings = read.map.trace(warnings: prepared.warnings)
      return prepared
    } catch {
      throw read.map.trace(Problem(error))
    }
  }

  /// Runs the checks in order. Each throws its mistakes, and returns its warnings.
  private func check(_ asked: ReadJob, depth: Depth) throws -> PreparedJob {
    var read = asked
    var setup = JobSetup(limits: limits, hasFilePerFrame: read.plans[0].layout == .separate)
    let text = try read.text()
    try checkPlans(of: read)
    var warnings = read.job.warningsOfIdleLooks
    warnings += try assets.examine(read, isThorough: depth == .thorough, into: &setup)
    warnings += try planLength(of: &read, setup: setup)
    warnings += try checkTexts(of: &read, setup: &setup)
    try read.job.checkCorners(imageSizes: setup.assets.map(\.size), recordings: setup.recordings(of: read.job))
    try checkSpaces(of: read, text: text, setup: &setup)
    warnings += try checkOutputs(of: read, setup: setup, depth: depth)
    return PreparedJob(
      text: text, outputs: outputs(of: read, setup: setup), warnings: read.plans.flatMap(\.warnings) + warnings,
      base: read.base, scope: read.scope, duration: read.job.length(with: setup.recordings(of: read.job)), setup: setup,
      rules: access.files, user: read.request.user)
  }

  /// Refuses what needs no look at a file: two outputs that would write one file, and a video without ffmpeg.
  private func checkPlans(of read: ReadJob) throws {
    if read.request.paths.writesOutputs { try OutputCheck.checkDistinct(read.outputs) }
    for plan in read.plans where plan.layout == .video { try plan.blaming { _ = try VideoEncoder.program() } }
  }

  /// Only once a job's clips and books are measured is it known how long it lasts, and what sound it has.
  private func planLength(of read: inout ReadJob, setup: JobSetup) throws -> [Diagnostic] {
    guard setup.hasMedia || read.job.hasBooks else { return [] }
    let recordings = setup.recordings(of: read.job)
    try read.job.checkTrims(against: recordings)
    try read.plan(with: recordings)
    try checkPlans(of: read)
    return read.job.warningsOfUnheardSounds(in: read.plans, recordings: recordings)
  }

  /// Has a worker measure what decides a job's length, and checks little else.
  func lengths(in asked: ReadJob) throws -> (recordings: Recordings, partCounts: [String: Int]) {
    var read = asked
    var setup = JobSetup(limits: limits, hasFilePerFrame: false)
    _ = try assets.examine(read, isThorough: false, into: &setup)
    if read.job.awaitsPartCounts { _ = try checkTexts(of: &read, setup: &setup) }
    return (setup.recordings(of: read.job), setup.partCounts)
  }

  /// The job with the lists of its books' folders in their place, as it is prepared.
  package func listingFolders(of asked: ReadJob) throws(Problem) -> ReadJob {
    var read = asked
    do {
      try read.listPageFolders(through: access)
    } catch {
      throw read.map.trace(error)
    }
    return read
  }

  /// Has a worker look at the files of a job that is not read yet. With the recordings comes the job, in which books' folders are listed.
  package func measure(_ request: JobRequest) throws -> (job: Job, recordings: Recordings) {
    let read = try listingFolders(of: request.read(limits: limits, access: access))
    return (read.job, try read.tracing { try lengths(in: read).recordings })
  }

  /// Notes the installed fonts, and has a worker set the job's texts in them. A reveal's parts may change its length.
  private func checkTexts(of read: inout ReadJob, setup: inout JobSetup) throws -> [Diagnostic] {
    guard read.job.hasText || setup.assets.contains(where: \.hasText) else { return [] }
    let user = read.request.user
    setup.fonts = try engine.fontsDigest(for: user)
    let texts = TextCheck(read.job, plans: read.plans, setup: setup)
    setup.resizedFaces = texts.resizedFaces
    let found = try texts.run(toleratingMissingFonts: read.request.toleratesMissingFonts) {
      try engine.probe($0, for: user)
    }
    if read.job.awaitsPartCounts {
      setup.partCounts = found.partCounts
      read.job.note(partCounts: found.partCounts)
      try read.plan(with: setup.recordings(of: read.job))
      try checkPlans(of: read)
    }
    return found.warnings
  }

  /// Notes whether the job has shared spaces, and has a worker hold large ones against the limit `spaceCuts`.
  private func checkSpaces(of read: ReadJob, text: [UInt8], setup: inout JobSetup) throws {
    let counts = read.job.turnedLayersBySpace
    setup.hasSharedSpaces = !counts.isEmpty
    guard let probe = Probe(spacesWithTurnedLayers: counts, text: text, setup: setup) else { return }
    if let refusal = try engine.probe(probe, for: read.request.user).refusal { throw refusal }
  }

  private func checkOutputs(of read: ReadJob, setup: JobSetup, depth: Depth) throws -> [Diagnostic] {
    guard read.request.paths.writesOutputs else { return [] }
    let inputs = setup.locations.compactMap { $0?.path } + read.request.paths.otherInputs
    return try read.outputs.flatMap { output in
      try output.plan.blaming { try check(output, protecting: inputs, depth: depth) }
    }
  }

  private func outputs(of read: ReadJob, setup: JobSetup) -> [PreparedOutput] {
    var outputs = read.outputs
    for (index, plan) in read.plans.enumerated() where VideoEncoder.followsMotion(of: plan) {
      outputs[index].drifts = read.job.drifts(in: plan.frames, imageSizes: setup.assets.map(\.size))
    }
    return outputs
  }

  private func check(_ output: PreparedOutput, protecting inputs: [String], depth: Depth) throws -> [Diagnostic] {
    guard let pattern = output.pattern else { return [] }
    let check = OutputCheck(pattern: pattern, plan: output.plan, rules: access.files)
    if let obstacle = try check.run(protecting: inputs, needsRoom: depth != .resuming) {
      let problem = Problem(obstacle, writing: pattern.text)
      // Otherwise the job is accepted and fails at the folder, as it would if the folder changed in between.
      if depth == .thorough { throw problem }
      if access.isShared, obstacle.isDenied { throw Problem(.forbiddenPath, problem.detail, pointer: "/output") }
    }
    return check.leftovers().map { [$0] } ?? []
  }
}
