import FlipCodecs
import FlipMedia
import FlipPixels
import FlipProtocol
import FlipRenderer
import FlipScene
import FlipWire
import Posix

/// Examines a job's files, texts and shared spaces before the job is accepted. This is done in a worker, since a bad
/// file may crash or hang the library that reads it.
struct Prober {
  let renderer: Renderer
  let fonts: FontStore
  let decoded: DecodedPictures?

  /// How many of a scene's frames are tried. The others are checked against the limit as they are drawn.
  private static let triedFrames = 5

  func examine(_ probe: Probe) -> ProbeResult {
    var result = ProbeResult()
    result.findings = probe.items.map { item in
      do {
        return .usable(try examine(item, for: probe))
      } catch {
        return .unusable(error as? Problem ?? Problem(.badInput, "cannot be read: \(error)"))
      }
    }
    result.textFindings = fonts.proofread(probe.textProbe)
    if probe.surveysFonts { result.fonts = try? fonts.system().survey }
    do { try probe.scene.map(checkLayout) } catch { result.refusal = Problem(error) }
    result.lowestFaithfulQuality = try? probe.gif.flatMap(lowestFaithfulQuality)
    result.slide = probe.slide.map { SlideProber(request: $0, probe: probe, decoded: decoded).examine() }
    return result
  }

  /// Lays out some frames without painting them, which throws if a shared space needs too many cuts.
  private func checkLayout(_ scene: Probe.ExaminedJob) throws {
    let job = try load(scene)
    for index in triedIndices(of: job) { _ = try job.displayList(ofFrame: index) }
  }

  private func lowestFaithfulQuality(of scene: Probe.ExaminedJob) throws -> Int? {
    let job = try load(scene)
    let surface = Surface(PackedFrame(for: job.plan))
    var survey = GIFSurvey()
    for index in triedIndices(of: job) {
      _ = try renderer.draw(job.displayList(ofFrame: index), on: surface)
      surface.frame.withPixels { survey.add($0) }
    }
    return try survey.lowestFaithfulQuality()
  }

  private func load(_ scene: Probe.ExaminedJob) throws -> LoadedJob {
    let clips = ClipPlayer(limits: scene.setup.limits)
    return try LoadedJob(
      scene.setup, text: Array(scene.text.utf8), file: nil, fonts: fonts, clips: clips, painter: renderer)
  }

  /// Evenly spaced, from the first frame to the last.
  private func triedIndices(of job: LoadedJob) -> [Int] {
    let last = job.plan.frames.count - 1
    return Set((0..<Self.triedFrames).map { $0 * last / (Self.triedFrames - 1) }).sorted()
  }

  private func examine(_ item: Probe.Item, for probe: Probe) throws -> AssetInfo {
    let file = try AssetFile(item.location)
    var info = AssetInfo(stamp: file.stamp)
    switch item.kind {
    case .image:
      let image = try ImageFile(file, pages: item.pages ?? 1...1, limits: probe.limits)
      info = try image.info(limits: probe.limits, pages: item.pages)
      if probe.isThorough { try image.verify() }
    case .video, .audio: info = try MediaProber.examine(file, as: item.kind, for: probe)
    case .font: _ = try fonts.file(file.stamp) { file }
    case .shader:
      let source = try TransitionSource(file)
      info.uniforms = source.uniforms
      do {
        try renderer.compile(transition: source.text(with: [:]))
      } catch let error as RenderError {
        throw TransitionSource.problem(fromLog: error.description)
      }
    }
    return info
  }
}
