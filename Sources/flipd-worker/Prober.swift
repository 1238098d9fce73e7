import FlipMedia
import FlipProtocol
import FlipRenderer
import FlipScene
import FlipWire
import Posix

/// Looks at a job's files before the job is accepted.
struct Prober {
  let renderer: Renderer
  let fonts: FontShelf

  func examine(_ probe: Probe) -> ProbeResult {
    var result = ProbeResult()
    result.findings = probe.items.map { item in
      do {
        return .usable(try examine(item, for: probe))
      } catch {
        return .unusable(error as? Problem ?? Problem(.badInput, "cannot be read: \(error)"))
      }
    }
    for lettering in probe.letterings {
      // A font file that cannot be used is among the findings.
      guard let book = try? lettering.file.map(book) ?? fonts.system() else { continue }
      result.warnings += book.warnings(family: lettering.family, strings: lettering.strings)
    }
    return result
  }

  private func book(at location: Location) throws -> FontBook {
    let file = try AssetFile(location)
    return try fonts.book(file.stamp) { file }
  }

  private func examine(_ item: Probe.Item, for probe: Probe) throws -> AssetInfo {
    let file = try AssetFile(item.location)
    var info = AssetInfo(stamp: file.stamp)
    switch item.kind {
    case .image:
      let image = try ImageFile(file)
      info = try image.info(limits: probe.limits)
      if probe.isThorough { try image.verify() }
    case .font: _ = try fonts.book(file.stamp) { file }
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
