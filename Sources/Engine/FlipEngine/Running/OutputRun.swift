import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Makes one output of a job, from opening its folder to giving its file its name.
///
/// One file may take several attempts: its encoder can be killed, and an output with `maxBytes` is drawn with lower
/// settings until it fits. Each attempt writes a `DraftFile`, and only the chosen one is published. `make` blocks the
/// thread that `JobRun` gives this output. Progress is reported on the engine's thread.
struct OutputRun {
  /// An encoder that was killed takes its frames with it, so the file is started over.
  private static let mostEncoderDeaths = 3

  let plan: RenderPlan
  private let run: JobRun
  private let place: (pattern: PathPattern, rules: PathRules)?
  /// Its frames among those of all outputs.
  private let frames: Range<Int>
  /// The growth of its files that the observer has been told of.
  private let reportedBytes = Monitor(0)

  init(_ index: Int, of run: JobRun) {
    self.run = run
    plan = run.order.job.outputs[index].plan
    place = run.order.place(ofOutput: index)
    frames = run.order.frames(ofOutput: index)
  }

  /// The name for messages.
  var name: String { place?.pattern.path(number: 0) ?? "standard output" }

  /// Temporary files are named by this, so that the job's next run clears away those of a killed one.
  private var tag: String { plan.index == 0 ? run.order.id : "\(run.order.id).\(plan.index)" }

  func make() throws -> WrittenOutput {
    let folder = try place.map { try OutputFolder(of: $0.pattern, rules: $0.rules) }
    if plan.layout == .separate, let place {
      let bytes = try writeSeparateFiles(to: place.pattern, rules: place.rules)
      try folder?.checkInPlace()
      return written(plan, bytes: bytes)
    }
    let draft = try plan.maxBytes.map { try fit(into: $0, in: folder) } ?? draft(nil, in: folder)
    defer { draft.discard() }
    try draft.publish()
    return written(draft.plan, bytes: draft.canSeek ? try draft.file.status().size : nil)
  }

  private func written(_ made: RenderPlan, bytes: Int?) -> WrittenOutput {
    var status = OutputStatus(made, at: run.order.job.outputs[plan.index].pattern)
    status.bytes = bytes
    guard let budget = plan.maxBytes, Reduction(made) != Reduction(plan) else {
      return WrittenOutput(status: status, fps: made.fps, warning: nil)
    }
    let message = "to fit \(budget) bytes, the \(plan.format.name) has \(plan.changes(to: made))"
    let warning = Diagnostic.warning(.outputAdjusted, message, pointer: plan.pointerOfWarnings)
    return WrittenOutput(status: status, fps: made.fps, warning: warning)
  }

  private func work(_ reduction: Reduction?) -> OutputWork {
    var setup = run.order.job.setup
    setup.output = plan.index
    setup.hasFilePerFrame = plan.layout == .separate
    setup.reduction = reduction
    setup.tag = tag
    setup.outputName = name
    return OutputWork(
      text: run.order.job.text, setup: setup, plan: reduction.map(plan.reduced) ?? plan, user: run.order.job.user,
      isUrgent: run.order.isUrgent, isInDaemon: run.engine.isResident, drifts: run.order.job.outputs[plan.index].drifts)
  }

  /// A reduced plan may have other frames than the job's status counts, so it reports only its bytes as progress.
  private func draw(_ work: OutputWork, into sink: any Sink) throws {
    let isReduced = work.setup.reduction != nil
    try run.draw(work, into: sink) { [run, frames, reportedBytes, index = plan.index] drawn, bytes in
      reportedBytes.withLock { $0 += bytes }
      let counted = isReduced ? 0..<0 : drawn.shifted(by: frames.lowerBound)
      run.observe(.drew(counted, output: index, bytes: bytes))
    }
  }

  /// Returns the size of all the files.
  private func writeSeparateFiles(to pattern: PathPattern, rules: PathRules) throws -> Int {
    var work = work(nil)
    let earlier = run.order.framesDone.intersection(RangeSet(frames)).ranges
    work.framesDone = RangeSet(earlier.map { $0.shifted(by: -frames.lowerBound) })
    var earlierBytes = 0
    for index in work.framesDone.ranges.joined() {
      let file = try? FileStatus(path: pattern.path(number: plan.frames.firstNumber + index))
      earlierBytes += file?.size ?? 0
    }
    try draw(work, into: DirectSink(target: .files(pattern, rules)))
    return earlierBytes + reportedBytes.value
  }

  /// Makes the output's one file, which is not in its place yet. Two drafts can exist at once if their tags differ.
  private func draft(_ reduction: Reduction?, in folder: OutputFolder?, tagEnding: String = "") throws -> DraftFile {
    let work = work(reduction)
    var deaths = 0
    while true {
      let stale = reportedBytes.withLock { exchange(&$0, with: 0) }
      if stale > 0 { run.observe(.drew(0..<0, output: plan.index, bytes: -stale)) }
      let draft = try DraftFile(
        of: work.plan, for: run.order.destinations[plan.index], in: folder, tag: tag + tagEnding)
      do {
        if deaths == 0, try encodeInGroup(work, into: draft) { return draft }
        try draw(work, into: draft.sink(for: work, workers: run.engine.workers))
        return draft
      } catch {
        draft.discard()
        deaths += 1
        // What has gone down a pipe cannot be taken back.
        let mayStartOver = draft.canSeek && deaths < Self.mostEncoderDeaths
        guard (error as? Problem)?.first.code == .encoderKilled, mayStartOver else { throw error }
        try draft.file.empty()
      }
    }
  }

  /// False when the output has to be made by itself. The draft is then still empty.
  private func encodeInGroup(_ work: OutputWork, into draft: DraftFile) throws -> Bool {
    guard let row = run.order.batchRow, draft.canSeek, VideoGroups.accepts(work.plan) else { return false }
    let frames = try Descriptor.memoryFile()
    try draw(work, into: DirectSink(target: .slots(count: work.plan.frames.count), file: frames))
    let count = run.order.job.outputs.map(\.plan).count(where: VideoGroups.accepts)
    if run.engine.videoGroups.encode(work, frames: frames, into: draft.file, ofRow: row, among: count) { return true }
    try draft.file.empty()
    return false
  }

  /// The lowest quality at which a GIF loses no colour that shows. Without an answer, it is reduced as a photo is.
  private func lowestFaithfulQuality() -> Int? {
    guard plan.format.codec == .gif else { return nil }
    let work = work(nil)
    var probe = Probe(isThorough: false, limits: work.setup.limits)
    probe.gif = Probe.ExaminedJob(text: work.text, setup: work.setup)
    return (try? run.engine.probe(probe, for: work.user))?.lowestFaithfulQuality
  }

  /// Makes drafts until one fits the budget well, and returns the best.
  private func fit(into budget: Int, in folder: OutputFolder?) throws -> DraftFile {
    var search = BudgetSearch(plan, budget: budget)
    var reduction: Reduction?
    var best: (draft: DraftFile, tagEnding: String)?
    defer { best?.draft.discard() }
    while true {
      // The best draft is kept while the next is made, so the next takes the other tag.
      let tagEnding = best?.tagEnding == "" ? "b" : ""
      let draft = try draft(reduction, in: folder, tagEnding: tagEnding)
      let bytes = try draft.file.status().size
      if reduction == nil, bytes > budget {
        search = BudgetSearch(plan, budget: budget, lowestFaithfulQuality: lowestFaithfulQuality())
      }
      if search.isBestSoFar(bytes: bytes) {
        best?.draft.discard()
        best = (draft, tagEnding)
      } else {
        draft.discard()
      }
      reduction = search.next(after: bytes)
      if reduction != nil { continue }
      if let chosen = best.take() { return chosen.draft }
      let least = "even with \(plan.changes(to: draft.plan)), the \(plan.format.name) has \(bytes) bytes"
      let remedy = "give a \"maxBytes\" of that or more" + (plan.frames.count > 1 ? ", or fewer frames" : "")
      throw Problem(
        .limitExceeded, "nothing fits \(budget) bytes: \(least)", remedy: remedy, pointer: "/output/maxBytes")
    }
  }
}

extension Range<Int> {
  fileprivate func shifted(by offset: Int) -> Range<Int> { lowerBound + offset..<upperBound + offset }
}
