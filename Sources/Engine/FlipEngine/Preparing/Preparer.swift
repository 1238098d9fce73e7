import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Checks all that can be known of a job before a frame is drawn.
package final class Preparer: Sendable {
  /// How closely a job is checked.
  package enum Depth: Sendable {
    /// Reads only the start of each file.
    case headers
    /// Decodes every image to its end.
    case thorough
    /// For a job that has begun, whose own frames may by now fill the room that it was granted.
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

  /// Reads a job or fills a template in, has a worker look at its files and texts, and checks its outputs. Throws the
  /// job's mistakes, with their lines.
  package func prepare(_ submission: Submission, depth: Depth = .headers) throws(Problem) -> PreparedJob {
    let filled = try fill(submission)
    do {
      let job = try submission.checked?.job ?? Job(filled.document, limits: limits)
      var written = submission
      if filled.isChanged { written.text = try text(of: job) }
      var prepared = try prepare(job, from: written, depth: depth)
      prepared.warnings = filled.explain(warnings: prepared.warnings)
      return prepared
    } catch {
      throw Problem(error).explained(by: filled)
    }
  }

  private func fill(_ submission: Submission) throws(Problem) -> FilledTemplate {
    if let filled = submission.filled { return filled }
    do {
      let document = try submission.document ?? Job.document(submission.text, limits: limits)
      return try Template(document, isGivenValues: false).fill([:], limits: limits)
    } catch {
      throw Problem(error)
    }
  }

  /// What workers and the journal get in place of a template. A restart reads it under the same limits.
  private func text(of job: Job) throws(JobError) -> [UInt8] {
    let text = job.json.bytes
    try Job.checkSize(of: text, limits: limits)
    return text
  }

  private func prepare(_ job: Job, from submission: Submission, depth: Depth) throws -> PreparedJob {
    var plans = try submission.checked?.plans ?? job.plans(limits: limits, numbered: submission.numbered)
    var outputs = try distinctOutputs(plans, base: submission.base)
    var setup = JobSetup(limits: limits, numbered: plans[0].layout == .separate)
    for plan in plans where plan.layout == .video { try plan.blaming { _ = try VideoEncoder.program() } }
    var assetWarnings = try assets.examine(job, from: submission, isThorough: depth == .thorough, into: &setup)
    let recordings = setup.recordings(of: job)
    if setup.hasMedia {
      // Only now is it known how long the job lasts, and what sound it has.
      try job.checkTrims(against: recordings)
      plans = try job.plans(limits: limits, numbered: plans.map { $0.layout == .separate }, recordings: recordings)
      outputs = try distinctOutputs(plans, base: submission.base)
      assetWarnings += job.warningsOfUnheardSounds(in: plans, recordings: recordings)
    }
    var warnings = plans.flatMap(\.warnings) + job.warningsOfIdleLooks + assetWarnings
    warnings += try checkTexts(of: job, plans: plans, from: submission, setup: &setup)
    try checkSpaces(of: job, from: submission, setup: &setup)
    let inputs = setup.locations.compactMap { $0?.path }
    for output in outputs {
      warnings += try output.plan.blaming {
        try check(output, protecting: inputs + submission.otherInputs, depth: depth)
      }
    }
    for (index, plan) in plans.enumerated() where VideoEncoder.followsMotion(of: plan) {
      outputs[index].drifts = job.drifts(in: plan.frames, imageSizes: setup.assets.map(\.size))
    }
    return PreparedJob(
      text: submission.text, outputs: outputs, warnings: warnings, duration: job.length(with: recordings), setup: setup,
      rules: access.files,
      user: submission.user)
  }

  private func distinctOutputs(_ plans: [RenderPlan], base: String) throws -> [PreparedOutput] {
    let outputs = plans.map { PreparedOutput($0, base: base) }
    try OutputCheck.checkDistinct(outputs)
    return outputs
  }

  /// Has a worker look at a job's files, and checks nothing else.
  func recordings(of job: Job, base: String) throws -> Recordings {
    var setup = JobSetup(limits: limits, numbered: false)
    _ = try assets.examine(job, from: Submission(text: [], base: base), isThorough: false, into: &setup)
    return setup.recordings(of: job)
  }

  /// Notes the installed fonts, and has a worker set the job's texts in them. Returns what to warn of.
  private func checkTexts(of job: Job, plans: [RenderPlan], from submission: Submission, setup: inout JobSetup) throws
    -> [String]
  {
    guard job.hasText || setup.assets.contains(where: \.hasText) else { return [] }
    setup.fonts = try engine.fontsDigest(for: submission.user)
    let texts = TextCheck(job, plans: plans, setup: setup)
    setup.resizedFaces = texts.resizedFaces
    return try texts.run(toleratingMissingFonts: submission.toleratesMissingFonts) {
      try engine.probe($0, for: submission.user)
    }
  }

  /// Notes whether the job has shared spaces, and has a worker hold large ones against the limit `spaceCuts`.
  private func checkSpaces(of job: Job, from submission: Submission, setup: inout JobSetup) throws {
    let counts = job.turnedLayersBySpace
    setup.hasSharedSpaces = !counts.isEmpty
    guard let probe = Probe(spacesWithTurnedLayers: counts, text: submission.text, setup: setup) else { return }
    if let refusal = try engine.probe(probe, for: submission.user).refusal { throw refusal }
  }

  /// Returns what to warn of.
  private func check(_ output: PreparedOutput, protecting inputs: [String], depth: Depth) throws -> [String] {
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
