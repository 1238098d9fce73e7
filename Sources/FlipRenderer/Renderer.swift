import FlipPixels
import FlipScene

/// A posed frame in, pixels out. It belongs to the thread that made it.
package final class Renderer {
  private let painter: Painter
  /// Small enough to stay in the processor's cache between being read and being packed.
  private let band = Bitmap(width: 16_384, height: 2)

  /// `backend` is `osmesa`, `egl`, or nil for the first that works.
  package init(backend: String?) throws { painter = try Painter(context: GLContext(backend: backend)) }

  package var backend: String { painter.context.backend }
  package var description: String { painter.context.description }

  /// Keeps the cache of images well inside what the process may use.
  package func fit(memory: Int) { painter.textures.budget = (min(96 << 20, memory / 8), memory / 3) }

  /// Gives up the memory that goes with a frame's size.
  package func releaseTargets() {
    painter.targets.empty()
    painter.context.finish()
  }

  /// Draws a frame over `matte`. Only what differs from the surface's last frame is drawn. Returns whether anything did.
  package func draw(_ frame: PosedFrame, assets: any AssetLibrary, matte: Color?, on surface: Surface) throws -> Bool {
    let size = surface.area.size
    let stage = Stage(assets: assets, size: size, toLocal: .scale(SIMD2(repeating: 1 / frame.pixelRatio)))
    let base = frame.background + (matte?.premultiplied ?? .zero) * (1 - frame.background.w)
    let group = Group(base: base, drawings: try stage.drawings(of: frame.nodes))
    let previous = surface.shown.flatMap { $0.base == base ? $0 : nil }
    var grid = TileGrid(area: surface.area, painted: previous == nil)
    if let previous { grid.damage(changesFrom: previous.drawings, to: group.drawings) }
    guard !grid.isBlank else { return false }

    let target = try surface.target ?? Target(size: size, in: painter.context)
    (surface.target, surface.shown) = (target, nil)
    painter.textures.beginFrame()
    let runs = grid.paintedRuns
    let shortened = try previous.flatMap { try surface.shortened(group, after: $0, repainting: runs, painter: painter) }
    try painter.paint(shortened ?? group, on: Painter.Canvas(target: target, grid: grid))
    for run in runs { readBack(run, into: surface.frame) }
    try painter.context.checkMemory()
    surface.shown = group
    return true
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
