import FlipScene

/// The numbers that trade speed, memory and quality against each other, each with its unit and what decided it.
///
/// Times were taken on llvmpipe of Mesa 22.3; `make bench` repeats them. A comment that ends in "Bytes." marks a number
/// whose change would change the bytes of frames. Facts about llvmpipe that are not ours to choose are in `Llvmpipe`.
package enum Tuning {
  // MARK: Perspective

  /// Pixels by which an affine fit may misplace a point. The tests allow 0.1. Bytes.
  static let fitTolerance = 0.08
  /// Pixels of the smallest affine fit. True perspective takes 6 ns a pixel; so do fits of 16×16, and those of 8×8 take
  /// 10. Bytes.
  static let smallestAffineCell = 256
  /// Pixels: the sides that a rectangle in true perspective may have. Bytes.
  static let perspectiveCellSides = 4...32
  /// The share by which a picture's scale may change within a rectangle, which has one filter. Bytes.
  static let mostScaleDrift = 0.07
  /// Pixels. A smaller rectangle takes longer to set up, about 0.5 µs, than a cheaper shader saves in it. Bytes.
  static let smallestRectangle = 256
  /// Pixels. A shape that is thinner gets its coverage from its exact area. Bytes.
  static let sliverThickness = 2.0

  // MARK: Scanlines

  /// Pixels of a drawing. For a smaller one, changing targets costs more than the upright sampler saves. Bytes.
  static let smallestScanlineArea = 2048
  /// Pixels of the lines that share a scratch target. From 2¹⁷ to 2²² a flip takes the same time, within 5%. Bytes.
  static let scanlineBlockPixels = 1 << 17
  /// Pixels by which a picture may slide along a line between two of the samples that are averaged. Bytes.
  static let mostScanlineSlide = 0.5
  /// The most times that a line is drawn. With more, true perspective would be faster. Bytes.
  static let mostScanlineSamples = 8.0
  /// The share by which the scale may change from one line to the next. Bytes.
  static let mostScanlineBend = 0.05
  /// Pixels by which lines of a painted picture that share a rectangle may slide. Its edges are sharp. Bytes.
  static let paintedSlideTolerance = 0.03
  /// Lines that share one rectangle. Bytes.
  static let mostScanlinesTogether = 16.0

  // MARK: Bands and rows of tiles

  /// Rows of a wide picture that are rasterized at a time. The processor cannot prefetch all 64 rows of a tile. Bytes.
  static let pictureBandHeight = 16
  /// Rows of scanlines that are rasterized at a time, for the same reason.
  static let scanlineBandHeight = 10
  /// Pixels. Narrower scanlines stay in the cache, and need no bands.
  static let widestWithoutScanlineBands = 256
  /// Pixels. A scaled picture that is wider spends its time waiting for memory, and so is painted in bands. Bytes.
  static let widestWithoutPictureBands = 1000
  /// The same for any picture in a frame that is painted row by row, whose target stays in the cache from one band to
  /// the next. Bytes.
  static let widestWithoutBandsInTileRow = 400
  /// Drawings in a frame that is painted row by row. Each row of tiles sets them all up again. Bytes.
  static let mostRowByRowDrawings = 4

  // MARK: What is left unpainted

  /// Pixels of a turned drawing. A smaller one is damaged as one block, which takes fewer rectangles.
  static let smallestRowByRowDamage = 1 << 16
  /// Opaque blocks under which nothing is painted. Every rectangle is tested against each, so there are few.
  static let mostOccluders = 12
  /// Pixels of such a block.
  static let smallestOccluder = 4096
  /// The share of the frame that is painted again before still drawings are cached, which is what caching them costs.
  static let backdropPayback = 1.0 / 3
  /// Pixels of the largest frame that keeps a backdrop, which takes as much memory as the frame's own target.
  static let largestBackdrop = 3840 * 2160
  /// Pixels: the side of the cells in which a shadow chooses between its two shaders. Bytes.
  static let shadowCellSide = 32

  // MARK: Filtering

  /// Taps along a diagonal footprint. The reference `full-thin-edge` scores 34, 38 and 40 dB with 2, 4 and 8. Bytes.
  static let mostTaps = 8.0
  /// Eighths of an octave between the filters of a face in perspective, which uses many at once. Bytes.
  static let perspectiveGradeSpacing = 3
  /// Pixels of a level. Up to here a picture is halved an octave late, which aliases less and takes more memory. Bytes.
  static let largestLateLevel = 4 << 20
  /// Texels. A longer level is cut into tiles, of which only those that show are made. Bytes.
  package static let longestWholeLevel = 4096
  /// Pixels. Of a picture that has more, a level that has more is decoded only under each tile, which reads the file again
  /// for each. Bytes.
  package static let hugePicture = (leastPixels: 64 << 20, largestWholeLevel: 20 << 20)
  /// Texels along such a tile. Bytes.
  static let textureTileSide = 2048
  /// Texels that a tile reaches into its neighbours: more than half of what one rectangle can sample. Bytes.
  static let textureTileOverlap = 256

  // MARK: Reflections

  /// How far a reflection's fade reaches past the layer, as a share of the layer's longer side. It holds a slab's edge.
  static let reflectionMargin = 0.25
  /// A reflection is hidden by at most so many of the later ones, so that a heap of them costs no more than its count. Bytes.
  static let mostHidingReflections = 32

  // MARK: Bends

  /// Eighths of an octave between the filters of a bent face. Toward a fold it uses all that there are, and those of a
  /// face that changes are made anew in every frame. Bytes.
  static let bentGradeSpacing = (usually: 4, ofFleeting: 6)
  /// The factor by which a bent picture's scale may change within a rectangle, which has one filter. Bytes.
  static let mostBentScaleRatio = 1.25
  /// Texels along a side of the picture from which a fold's edge takes the nearer side's alpha. Bytes.
  static let longestFoldCover = 512

  // MARK: Flat faces

  /// Pixels to each of the screen's, along each axis, of a flat face that is resampled afterwards. Bytes.
  static let flatFaceFineness = 2.0
  /// Pixels: the range of the longest side that a flat face may have. Within it, that follows the frame. Bytes.
  static let flatFaceSideLimits = 4096.0...16_000.0

  // MARK: Kept pictures

  /// Seconds. In a shorter move, a picture is shown too few times to save time. A card needs about 20 frames. Bytes.
  static let shortestMoveThatKeeps = (ofFace: 1.0, ofEffects: 0.3)
  /// Pixels of a kept picture to each of the screen's, along each axis. Bytes.
  static let leastKeptFineness = 1.4
  /// Pixels: the least deviation that a blur has in its kept picture. Bytes.
  static let narrowestKeptBlur = 2.0
  /// Pixels: the deviation that a blurred fill has in its kept picture, as it has when it is painted in place. Bytes.
  static let keptFillDeviation = 7.0
  /// Levels from one pixel of a kept gradient to the next. Enlarged, it is then right to about a level. Bytes.
  static let keptGradientStep = 1.5
  /// Pixels of the screen. A smaller layer is painted in less time than its picture takes to find. Bytes.
  static let smallestKeptArea = 4096.0
  /// Pixels of all the pictures that one frame keeps. With their filtered forms, they fit `idleTextureBytes`. Bytes.
  static let keptPixels = (perFramePixel: 4, least: 4 << 20, most: 3840 * 2160)
  /// Pixels by which a face must differ from its shape at rest, at some corner, before it is kept. Bytes.
  static let leastKeptDistortion = 1.5
  /// The share of a layer that has to be in view, since its picture is painted whole. Bytes.
  static let leastKeptShareInView = 0.5
  /// What a pixel of these costs, where one of a picture costs 1. Bytes.
  static let paintingCosts = (ofColour: 0.25, ofEffect: 3.0)
  /// What a face has to cost a pixel, in the same unit, to be kept. An upright one is quick to paint in place. Bytes.
  static let leastKeptCost = (turned: 1.3, upright: 3.0)
  /// The most by which a filter may stretch colours, and still act before an image is resampled. The order matters only
  /// where colours are cut off at black or white. Bytes.
  static let mostKeptColourGain = 1.6

  // MARK: Effects

  /// Pixels: the deviation of a shadow's blur in its own pixels, unless those would be finer than the screen's. Bytes.
  static let shadowDeviation = 1.6
  /// Rows of the strips in which a shadow's solid middle is separated from its rim.
  static let solidStripHeight = 12

  /// Pixels. A blur with this deviation or more is halved first. Content that was painted coarsely is less exact
  /// already, so it is halved later: with 4 there, a halving changed a pixel by 5 levels. Bytes.
  static let widestBlur = (ofScreenPixels: 4.5, ofOthers: 7.0)
  /// Flat pixels to a deviation that a blur on a turned plane is given, as far as `flatFaceFineness` allows. Bytes.
  static let narrowestTurnedBlur = 1.5
  /// Flat pixels that a blur may always have. In a larger frame, it may have 1.5 times the frame's pixels. Bytes.
  static let flatBlurPixels = 8 << 20
  /// How far a blur in perspective looks around a layer and its sublayers for their shadows, in its longer sides. Bytes.
  static let flatSurroundings = 1.0
  /// Walls in a slab's round corner, times the square root of its radius in pixels. They then lie within 0.1 px of the
  /// arc. Bytes.
  static let cornerWallsPerRootPixel = 1.8
  static let mostCornerWalls = 16
  /// Instants that a motion blur averages. Between these bounds they are about a pixel apart. Bytes.
  static let motionSamples = 4...Job.mostInstants
  /// Parts of the shutter's time over which movement is measured. Bytes.
  static let motionProbeSteps = 4
  /// Deviations by which a blur may move between two of its places in a motion blur. Bytes.
  static let sharedBlurStep = 0.4
  /// Blurs that a plan remembers. Each holds a target for as long as it is used again.
  static let mostReusedBlurs = 8
  /// Drawings are averaged by themselves while they cover at most this many times the pixels that change. Bytes.
  static let mostMovingDrawingsArea = 1.5

  // MARK: Shared spaces

  /// Cuts that each layer may have before they count against `spaceCuts`, so that the mere number of layers never
  /// passes that limit.
  static let freeCutsPerLayer = 4
  /// What sorting a space as one may take, before it is sorted cell by cell instead. Bytes.
  static let wholeSpaceEffort = (cuts: 1500, comparisons: 100_000, comparisonsPerLayer: 150)
  /// Layers in a cell of the screen that is left whole. Bytes.
  static let fewCellMembers = 8
  /// The share of a cell's layers that either half may keep. Those that lie in both are set up twice. Bytes.
  static let largestHalfShare = 0.8
  /// When a dividing plane is chosen, one cut costs as much as this many pieces on its larger side. Bytes.
  static let cutWeight = 8

  // MARK: Memory

  /// Pixels. A scratch target's sides are multiples of this, so that later frames can use it again. Bytes.
  static let scratchStep = 128
  /// Pixels of the instants of a motion blur that wait to be added up together: those of two 1080p frames. Bytes.
  static let mostInstantPixels = 2 * 1920 * 1080
  /// Scratch targets that are kept between frames: always `least`, and up to `most` within `bytes`.
  package static let idleTargets = (least: 3, most: 64, bytes: 20 << 20)
  /// Bytes of levels and textures that are kept though recent frames have not used them.
  package static let idleTextureBytes = 96 << 20
  /// Bytes of textures or scratch targets that are dropped before the heap's free pages go back to the system.
  package static let droppedBytesPerTrim = 8 << 20
  /// A worker's memory is divided by these to give the most that idle textures, and that all textures, may take.
  package static let textureMemoryDivisors = (idle: 8, all: 3)
  /// Rows of a texture that are filtered and uploaded at a time, so that they stay in the cache.
  package static let uploadRows = 32
  /// Pixels that are read back and packed at a time, so that they stay in the cache.
  package static let readbackPixels = 16_384
  /// Textures of the draws that llvmpipe has queued. It searches all of them for each new one.
  package static let mostQueuedTextures = 256
}
