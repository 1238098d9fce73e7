import FlipPixels
import FlipScene

/// A posed frame in, pixels out. It belongs to the thread that made it.
package final class Renderer {
  private let painter: Painter
  private var target: Target?
  /// What the target and the packed frame show now.
  private var shown: (group: Group, frame: PackedFrame)?
  private var backdrop: Backdrop?
  /// How many of the first drawings have stayed the same, and how many pixels were painted over them meanwhile.
  private var still = (drawings: 0, pixels: 0)
  /// Small enough to stay in the processor's cache between being read and being packed.
  private let band = Bitmap(width: 16_384, height: 2)

  private static let largestBackdrop = 3840 * 2160

  /// `backend` is `osmesa`, `egl`, or nil for the first that works.
  package init(backend: String?) throws { painter = try Painter(context: GLContext(backend: backend)) }

  package var backend: String { painter.context.backend }
  package var description: String { painter.context.description }

  /// Keeps the cache of images well inside what the process may use.
  package func fit(memory: Int) { painter.textures.budget = (min(96 << 20, memory / 8), memory / 3) }

  /// Makes the next frame be drawn whole.
  package func forgetFrame() { (shown, backdrop, still) = (nil, nil, (0, 0)) }

  /// Gives up the memory that goes with a frame's size.
  package func releaseTargets() {
    forgetFrame()
    target = nil
    painter.targets.empty()
    painter.context.finish()
  }

  /// Draws a frame over `matte` into `output`. Only what differs from the last frame in `output` is drawn.
  /// Returns whether anything did.
  @discardableResult
  package func draw(_ frame: PosedFrame, assets: any AssetLibrary, matte: Color?, into output: PackedFrame) throws
    -> Bool
  {
    let size = SIMD2(output.width, output.height)
    let stage = Stage(assets: assets, size: size, toLocal: .scale(SIMD2(repeating: 1 / frame.pixelRatio)))
    let base = frame.background + (matte?.premultiplied ?? .zero) * (1 - frame.background.w)
    let group = Group(base: base, drawings: try stage.drawings(of: frame.nodes))
    let previous = shown.flatMap { $0.frame === output && $0.group.base == base ? $0.group : nil }
    var grid = TileGrid(area: stage.clip, painted: previous == nil)
    if let previous { grid.damage(changesFrom: previous.drawings, to: group.drawings) }
    guard !grid.isBlank else { return false }

    shown = nil
    if target?.texture.size != size { target = nil }
    let target = try self.target ?? Target(size: size, in: painter.context)
    self.target = target
    painter.textures.beginFrame()
    let runs = grid.paintedRuns
    let shortened = try previous.flatMap { try withBackdrop(group, after: $0, area: stage.clip, repainting: runs) }
    try painter.paint(shortened ?? group, on: Painter.Canvas(target: target, grid: grid))
    for run in runs { readBack(run, into: output) }
    try painter.context.checkMemory()
    shown = (group, output)
    return true
  }

  /// Paints a backdrop once its drawings have cost as much to repaint as it will.
  private func withBackdrop(_ group: Group, after previous: Group, area: PixelRect, repainting runs: [PixelRect]) throws
    -> Group?
  {
    if let shortened = backdrop?.standingIn(for: group) { return shortened }
    backdrop = nil
    let same = previous.base == group.base ? zip(previous.drawings, group.drawings).prefix { $0 == $1 }.count : 0
    let under = Array(group.drawings.prefix(same))
    let bounds = under.bounds
    let pixels = runs.reduce(0) { $0 + $1.intersection(bounds).pixelCount }
    still = (same, pixels + (same == still.drawings ? still.pixels : 0))
    guard still.pixels > area.pixelCount, area.pixelCount <= Self.largestBackdrop else { return nil }
    backdrop = try Backdrop(Group(base: group.base, drawings: under), area: area, painter: painter)
    still = (0, 0)
    return backdrop?.standingIn(for: group)
  }

  private func readBack(_ area: PixelRect, into output: PackedFrame) {
    let rows = band.width * band.height / area.width
    for top in stride(from: area.top, to: area.bottom, by: rows) {
      let part = PixelRect(left: area.left, top: top, right: area.right, bottom: min(top + rows, area.bottom))
      painter.context.read(part, into: band)
      output.store(band, columns: part.left..<part.right, rows: part.top..<part.bottom)
    }
  }

  /// Has llvmpipe compile the shaders that most jobs need, so that the first request does not wait for them.
  package func warmUp() throws {
    let (context, area) = (painter.context, PixelRect(size: [8, 8]))
    let scratch = try Target(size: area.size, in: context)
    var rectangles = Rectangles()
    rectangles.add(area)
    context.aim(at: scratch, corner: .zero)
    context.bind(painter.blank)
    let uses: [(ProgramLibrary.Kind, Blend)] = [
      (.solid, .replace), (.copy, .replace), (.tinted, .replace), (.tinted, .over),
      (.face(.inside, taps: false), .over),
      (.face(.edge, taps: false), .over),
    ]
    for (kind, blend) in uses {
      _ = try painter.programs.use(kind)
      context.draw(rectangles, blend: blend)
    }
    context.finish()
  }

  /// Throws the compiler's log when a transition's source has a mistake.
  package func compile(transition source: String) throws { _ = try painter.programs.use(transition: source) }
}
