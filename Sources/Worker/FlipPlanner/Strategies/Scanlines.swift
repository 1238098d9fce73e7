import FlipPixels

/// The strategy for a picture that is turned about one of the screen's axes, as in a flip: it is drawn as lines of
/// pixels along that axis.
///
/// Perspective only scales such a line, so llvmpipe's upright sampler can draw it, at a fraction of the cost of its
/// other two. That sampler works along rows. So for a turn about the vertical axis, x and y change places here, both on
/// the screen and in the picture.
///
/// The lines go to scratch targets, and are then copied into the drawing's shape, which gives them their antialiased
/// edge.
struct Scanlines {
  /// The upright sampler takes this many pixels at a time.
  private static let pixelsAtOnce = 4.0
  /// A window that is narrower than its picture by less than this many pixels shows all of it.
  private static let windowSlack = 1e-6

  let isTransposed: Bool
  /// The pixels to draw.
  let area: PixelRect
  /// How often each line is drawn, at even steps across its width, to make an average.
  let samples: Int
  private let picture: any Picture
  private let isVector: Bool
  private let map: ScreenToSource
  private let outline: Region
  /// Where the shape starts and ends, from line to line.
  private let span: ClosedRange<Double>
  private let filterRules: FootprintFilter.Rules
  /// The part of a row of the picture that shows. Nil when all of it does.
  private let shown: ClosedRange<Double>?
  /// How many lines can share one rectangle.
  private let linesPerStrip: Int

  /// Nil for a drawing that this strategy does not suit.
  init?(of shape: Shape, _ sampling: Sampling, within bounds: PixelRect) {
    guard let picture = sampling.picture, !sampling.map.isAffine, bounds.pixelCount >= Tuning.smallestScanlineArea
    else { return nil }
    self.picture = picture
    isVector = picture.isVector
    isTransposed = !sampling.map.keepsRows
    map = isTransposed ? sampling.map.transposed : sampling.map
    let window = sampling.window.transposed(if: isTransposed)
    guard map.keepsRows, window.start.x < window.end.x else { return nil }
    area = bounds.transposed(if: isTransposed)
    filterRules = FootprintFilter.Rules(extent: window.size, isVector: isVector, hasPerspective: true)
    let rowLength = picture.size.transposed(if: isTransposed).x
    shown = window.size.x < rowLength - Self.windowSlack ? window.start.x...window.end.x : nil
    let boundaries = isTransposed ? shape.boundaries.map(\.transposed) : shape.boundaries
    outline = Region(boundaries)

    // The pixels by which the picture slides along a line from one line to the next, and the share by which it shrinks.
    var slide = 0.0
    var bend = 0.0
    let corners = area.polygon.clipped(by: boundaries)
    for corner in corners {
      let tangent = map.tangent(at: corner)
      // Around a sliver, coordinates would run far outside the texture.
      let step = SIMD2(tangent.across.x, tangent.down.y).magnitude
      guard all(step * Self.pixelsAtOnce .<= window.size) else { return nil }
      slide = max(slide, abs(tangent.down.x / tangent.across.x))
      bend = max(bend, abs(tangent.bend.y))
    }
    guard let top = corners.map(\.y).min(), let bottom = corners.map(\.y).max(), top < bottom,
      bend < Tuning.mostScanlineBend, slide <= Tuning.mostScanlineSlide * Tuning.mostScanlineSamples
    else { return nil }
    span = top...bottom
    samples = max(Int((slide / Tuning.mostScanlineSlide).rounded(.up)), 1)
    // Lines that share a strip also share its scale and its start, and neither may misplace a point by too much.
    let slideTolerance = picture is PaintedPicture ? Tuning.paintedSlideTolerance : Tuning.fitTolerance
    let withinSlide = 1 + 2 * slideTolerance / slide
    let withinBend = (4 * Tuning.fitTolerance / bend).squareRoot()
    linesPerStrip = max(Int(min(withinSlide, withinBend, Tuning.mostScanlinesTogether)), 1)
  }

  /// The rectangles of one of a block's samples. `isWanted` is asked about parts of the screen.
  fileprivate func batches(in block: PixelRect, ofSample sample: Int, isWanted: (PixelRect) -> Bool) -> RectangleBatches
  {
    var cutter = ScanlineCutter(picture: picture, isTransposed: isTransposed, shown: shown)
    var top = block.top
    // `isWanted` is asked about a tile's height of lines at a time.
    var askedUpTo = top
    var areWanted = false
    while top < block.bottom {
      let lines = block.rows(from: top, to: min(top + lineCount(from: top), block.bottom))
      if lines.bottom > askedUpTo {
        let ahead = block.rows(from: top, to: top + TileGrid.side)
        askedUpTo = ahead.bottom
        areWanted = isWanted(ahead.transposed(if: isTransposed))
      }
      top = lines.bottom
      let strip = outline.touched(in: lines)
      guard areWanted, !strip.isEmpty else { continue }
      let tangent = tangent(of: strip, ofSample: sample)
      cutter.add(strip, tangent: tangent, grade: grade(for: tangent))
    }
    return cutter.batches
  }

  /// How many lines from this one on share a rectangle. One that the shape covers only in part stands alone.
  private func lineCount(from top: Int) -> Int {
    guard span.lowerBound <= Double(top) else { return 1 }
    return max(min(linesPerStrip, Int(flooring: span.upperBound) - top), 1)
  }

  /// The upright map of a strip, at the middle of its length.
  private func tangent(of strip: PixelRect, ofSample sample: Int) -> Tangent<SourceSpace> {
    // A line that the shape covers in part is sampled within that part.
    let start = max(Double(strip.top), span.lowerBound)
    let end = min(Double(strip.bottom), span.upperBound)
    let middle = start + (end - start) * (Double(sample) + 0.5) / Double(samples)
    let y = middle.clamped(from: span.lowerBound, to: span.upperBound)
    var tangent = map.tangent(at: Point(x: strip.centre.x, y: y))
    tangent.down.x = 0
    return tangent
  }

  /// The filter for one sample, which stands for its share of a line's width.
  private func grade(for tangent: Tangent<SourceSpace>) -> SIMD2<Int> {
    var footprint = tangent
    footprint.down /= Double(samples)
    if isVector {
      // A vector picture is drawn anew for a finer filter, which takes memory. So the filter is no finer than a pixel.
      let shownWidth = min(abs(tangent.across.x), abs(tangent.down.y))
      footprint.down.y = max(abs(footprint.down.y), shownWidth)
    }
    return FootprintFilter(footprint: footprint, rules: filterRules, prefersOneTap: true).grade
  }
}

extension FramePlan {
  /// Draws the lines into scratch targets, and copies those into the drawing's shape.
  mutating func paint(_ lines: Scanlines, as fill: Fill, of placed: CanvasDrawing) {
    var fill = fill
    var placed = placed
    // Shading costs nothing while the lines are drawn, and the card's middle can then go to the frame as it is.
    var shade = RGBA.one
    if placed.drawing.tint.alpha == 1 {
      shade = placed.drawing.tint
      placed.drawing.tint = .one
      fill.background *= shade
      fill.borderColor *= shade
    }
    for block in lines.area.scanlineBlocks {
      placed.bounds = block.transposed(if: lines.isTransposed)
      let painting = paintOffscreen(block, of: lines, shade: shade, isWanted: placed.shows)
      copy(Sampling(screen: painting, isTransposed: lines.isTransposed), as: fill, of: placed)
    }
  }

  private mutating func paintOffscreen(
    _ block: PixelRect, of lines: Scanlines, shade: RGBA, isWanted: (PixelRect) -> Bool
  )
    -> Painting
  {
    let target = add(RenderTarget.scratch(holding: block))
    for sample in 0..<lines.samples {
      // Each sample is mixed in by its share of those so far, which keeps a running average.
      let blend = Blend(targetFactor: sample == 0 ? .zero : .oneMinusWeight, weight: shade / Double(sample + 1))
      add(lines: lines.batches(in: block, ofSample: sample, isWanted: isWanted), of: block, to: target, blend: blend)
    }
    return painting(in: target)
  }

  /// Adds the passes that draw some of a block's lines.
  mutating func add(lines: RectangleBatches, of block: PixelRect, to target: TargetID, blend: Blend) {
    let bandHeight = block.width > Tuning.widestWithoutScanlineBands ? Tuning.scanlineBandHeight : nil
    for batch in lines.all {
      guard let texture = batch.texture?.texture else { continue }
      add(
        Pass(
          target: target, inputs: [Pass.Input(texture: texture)], program: FlatProgram.copy, blend: blend,
          rectangles: batch.rectangles, bandHeight: bandHeight))
    }
  }
}

extension PixelRect {
  /// These lines in blocks, each of which gets a scratch target of its own.
  var scanlineBlocks: [PixelRect] {
    let fitting = (Tuning.scanlineBlockPixels / width).roundedDown(toMultipleOf: TileGrid.side)
    let blockHeight = max(fitting, TileGrid.side)
    guard height > blockHeight else { return [self] }
    let first = top.roundedDown(toMultipleOf: TileGrid.side)
    return stride(from: first, to: bottom, by: blockHeight).map {
      rows(from: $0, to: $0 + blockHeight).intersection(self)
    }
  }
}
