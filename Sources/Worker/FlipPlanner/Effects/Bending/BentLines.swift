import FlipPixels
import FlipScene

/// The upright block in the middle of a `BentStrip` whose rulings run along one of the screen's axes.
///
/// Perspective only scales such a ruling, so each line of pixels goes through llvmpipe's upright sampler, as those of
/// `Scanlines` do. That takes a tenth of the time of casting rays. The block is opaque and is laid over its strip, which
/// then paints only what is left around it.
struct BentLines: Effect {
  private let strip: BentStrip
  /// Whether the lines are the screen's columns. x and y then change places here, on the screen and in the picture.
  private let isTransposed: Bool
  /// Its rows are the lines.
  private var block = PixelRect.empty

  var isOpaque: Bool { true }
  var fillsShape: Bool { true }

  /// Nil for a strip that has no such block, or too small a one. `bounds` are the strip's.
  init?(of strip: BentStrip, within bounds: PixelRect) {
    let face = strip.face
    guard !bounds.isEmpty, face.picture.picture.isOpaque, face.gloss == nil, !strip.view.startsFlat, strip.ends != nil
    else { return nil }
    let negligibleShare = 1e-9
    let axis = strip.view.axis
    let isTransposed = abs(axis.y) > abs(axis.x)
    let onScreen = SIMD2(axis.x, axis.y).magnitude.transposed(if: isTransposed)
    let onFace = strip.toFace.tangent(at: .origin).down.magnitude.transposed(if: isTransposed)
    guard max(onScreen.y, abs(axis.z) * Double(Llvmpipe.longestSide)) < onScreen.x * negligibleShare,
      onFace.y < onFace.x * negligibleShare
    else { return nil }
    self.strip = strip
    self.isTransposed = isTransposed
    block = largestBlock(in: bounds.transposed(if: isTransposed))
    guard block.pixelCount >= Tuning.smallestOccluder else { return nil }
  }

  var bounds: PixelRect { block.transposed(if: isTransposed) }

  /// The longest run of lines that one sample each will do for, cut to the pixels that all of them have inside the strip.
  private func largestBlock(in area: PixelRect) -> PixelRect {
    let sampler = StripSampler(strip)
    var largest = PixelRect.empty
    var run = PixelRect.empty
    for row in area.top..<area.bottom {
      let inside = interior(of: area.rows(from: row, to: row + 1), sampler)
      let continued = inside.rows(from: run.top, to: inside.bottom).intersection(run.rows(from: run.top, to: row + 1))
      run = run.isEmpty ? inside : continued
      if run.pixelCount > largest.pixelCount { largest = run }
    }
    return largest
  }

  /// The pixels of a line that are a pixel away from all edges. Empty where the picture slides too fast from line to line.
  private func interior(of line: PixelRect, _ sampler: StripSampler) -> PixelRect {
    guard sampler.distanceFromEnds(onScreen(line.centre)) > 1, let tangent = tangent(of: line, sampler) else {
      return .empty
    }
    let window = strip.face.window.transposed(if: isTransposed)
    let corner = strip.face.radius * window.size.x / strip.face.rect.size.transposed(if: isTransposed).x
    let ends = [window.start.x + corner, window.end.x - corner].map { place in
      line.centre.x + (place - tangent.place.x) / tangent.across.x
    }
    let slides = ends.map { x in
      sampler.footprint(at: onScreen(Point(x: x, y: line.centre.y))).map(turned).map { abs($0.down.x / $0.across.x) }
    }
    guard slides.allSatisfy({ $0 ?? .infinity <= Tuning.mostScanlineSlide }), let least = ends.min(),
      let most = ends.max()
    else { return .empty }
    return line.columns(from: Int(flooring: least) + 2, to: Int(flooring: most) - 1).intersection(line)
  }

  private func onScreen(_ point: ScreenPoint) -> ScreenPoint { Point(point.xy.transposed(if: isTransposed)) }

  private func turned(_ tangent: Tangent<SourceSpace>) -> Tangent<SourceSpace> {
    guard isTransposed else { return tangent }
    return Tangent(
      place: Point(tangent.place.xy.transposed(if: true)), across: tangent.down.transposed(if: true),
      down: tangent.across.transposed(if: true), bend: .zero)
  }

  /// The upright map of a line, at the middle of its length.
  private func tangent(of line: PixelRect, _ sampler: StripSampler) -> Tangent<SourceSpace>? {
    var tangent = sampler.footprint(at: onScreen(line.centre)).map(turned)
    tangent?.down.x = 0
    tangent?.across.y = 0
    return tangent
  }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    var placed = placed
    let tint = exchange(&placed.drawing.tint, with: .one)
    let shown = placed.bounds
    for part in block.scanlineBlocks {
      placed.bounds = part.transposed(if: isTransposed).intersection(shown)
      guard placed.shows(within: placed.bounds) else { continue }
      let painting = paintOffscreen(part, tint: tint, into: &plan)
      let fill = Fill(source: .backdrop(painting, isOpaque: true))
      placed.drawing.kind = .fill(fill)
      plan.copy(Sampling(screen: painting, isTransposed: isTransposed), as: fill, of: placed)
    }
  }

  /// Neighbouring lines of one shade share their passes, whose blend darkens them at no cost.
  private func paintOffscreen(_ part: PixelRect, tint: RGBA, into plan: inout FramePlan) -> Painting {
    let target = plan.add(RenderTarget.scratch(holding: part))
    let sampler = StripSampler(strip)
    var runs: [(brightness: Double, cutter: ScanlineCutter)] = []
    for row in part.top..<part.bottom {
      let line = part.rows(from: row, to: row + 1)
      guard let tangent = tangent(of: line, sampler) else { continue }
      let brightness = sampler.brightness(at: onScreen(line.centre)).roundedToByteStep
      if runs.last?.brightness != brightness {
        runs.append(
          (brightness, ScanlineCutter(picture: strip.face.picture.picture, isTransposed: isTransposed, shown: nil)))
      }
      runs[runs.count - 1].cutter.add(line, tangent: tangent, grade: sampler.filter(for: tangent).grade)
    }
    for (brightness, cutter) in runs {
      let blend = Blend(targetFactor: .zero, weight: tint * RGBA(SIMD3(repeating: brightness), 1))
      plan.add(lines: cutter.batches, of: part, to: target, blend: blend)
    }
    return plan.painting(in: target)
  }
}
