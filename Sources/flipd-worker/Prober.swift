import FlipMedia
import FlipProtocol
import FlipRenderer
import FlipScene
import FlipWire
import Posix

/// Looks at a job's files and shared spaces before the job is accepted.
struct Prober {
  let renderer: Renderer
  let fonts: FontShelf

  /// How many of a scene's frames are tried. The others are held to the limit as they are drawn.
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
    result.proof = fonts.proofread(probe.lettering)
    if probe.surveysFonts { result.fonts = try? fonts.system().survey }
    do { try probe.scene.map(rehearse) } catch { result.refusal = Problem(error) }
    result.slide = probe.slide.map { SlideProber(question: $0, probe: probe).examine() }
    return result
  }

  /// Lays out evenly spaced frames, from the first to the last, and paints none.
  private func rehearse(_ scene: Probe.Scene) throws {
    let clips = ClipPlayer(limits: scene.setup.limits)
    let job = try LoadedJob(scene.setup, text: Array(scene.text.utf8), file: nil, fonts: fonts, clips: clips)
    let last = job.plan.frames.count - 1
    let indices = Set((0..<Self.triedFrames).map { $0 * last / (Self.triedFrames - 1) })
    for index in indices.sorted() { _ = try job.displayList(ofFrame: index) }
  }

  private func examine(_ item: Probe.Item, for probe: Probe) throws -> AssetInfo {
    let file = try AssetFile(item.location)
    var info = AssetInfo(stamp: file.stamp)
    switch item.kind {
    case .image:
      let image = try ImageFile(file)
      info = try image.info(limits: probe.limits)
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
