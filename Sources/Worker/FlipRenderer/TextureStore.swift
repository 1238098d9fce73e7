import FlipPixels
import FlipPlanner

/// Makes the textures that plans name, and keeps them and their decoded levels between frames and jobs.
///
/// Each is a pure function of its key, so what happens to be kept never changes a frame.
final class TextureStore {
  private let context: GLContext
  private let lasting: PictureCache
  /// For the frames of clips. It keeps only what is in view, so that they push no image out of `lasting`.
  private let fleeting: PictureCache
  private var idleBytes = Tuning.idleTextureBytes

  init(context: GLContext) {
    self.context = context
    // Draws that are still queued hold on to their textures.
    lasting = PictureCache(afterDroppingUsedEntries: context.finish)
    fleeting = PictureCache(afterDroppingUsedEntries: context.finish)
    fleeting.budget.idle = 0
  }

  /// Keeps well inside what the process may use.
  func fit(memory: Int) {
    let divisors = Tuning.textureMemoryDivisors
    idleBytes = min(Tuning.idleTextureBytes, memory / divisors.idle)
    lasting.budget.all = memory / divisors.all
    fleeting.budget.all = memory / divisors.idle
  }

  func beginFrame(of plan: FramePlan) {
    // Scratch targets take their room from idle textures, up to a quarter of it, so that effects raise the peak less.
    lasting.budget.idle = idleBytes - min(plan.scratchBytes, idleBytes / 4)
    let neededPictures = { Set(plan.textures.map(\.picture.key)) }
    lasting.beginFrame(neededPictures: neededPictures)
    fleeting.beginFrame(neededPictures: neededPictures)
    fleeting.makeRoom(for: 0)
  }

  /// Releases the plan, which the caches hold during a frame.
  func endFrame() {
    lasting.endFrame()
    fleeting.endFrame()
  }

  private func cache(for picture: any Picture) -> PictureCache { picture.isFleeting ? fleeting : lasting }

  func texture(_ wanted: PictureTexture) throws -> Texture {
    let picture = wanted.picture
    let spec = wanted.spec
    let cache = cache(for: picture)
    let key = PictureCache.Key(picture: picture.key, part: .texture(spec))
    let block = LevelBlock(under: wanted)
    if case .texture(let texture) = cache.use(key) {
      // This marks the level as used too. The next texture will be made from it, and it would be slow to decode again.
      let source = block?.part ?? .level(SIMD2(repeating: spec.prefiltered.level.min()))
      _ = cache.use(PictureCache.Key(picture: picture.key, part: source))
      return texture
    }
    let source = try block.map(bitmap(of:)) ?? bitmap(spec.prefiltered.level, of: picture)
    cache.makeRoom(for: Bitmap.byteCount(of: spec.size))
    let texture = try Texture(size: spec.size, in: context)
    fill(texture, with: spec, of: source, startingAt: block?.corner ?? .zero)
    cache.insert(.texture(texture), as: key)
    return texture
  }

  /// Softens the level and uploads it, a few rows at a time. `start` is where the bitmap lies in the whole level.
  private func fill(_ texture: Texture, with spec: PictureTexture.Spec, of level: Bitmap, startingAt start: SIMD2<Int>)
  {
    let corner = spec.corner.transposed(if: spec.isTransposed) &- start
    let size = spec.size.transposed(if: spec.isTransposed)
    let rows = Bitmap(width: size.x, height: min(size.y, Tuning.uploadRows))
    for top in stride(from: 0, to: size.y, by: rows.height) {
      let offset = SIMD2(0, top)
      level.soften(into: rows, from: corner &+ offset, weights: spec.prefiltered.weights)
      texture.write(spec.isTransposed ? rows.transposed() : rows, at: offset.transposed(if: spec.isTransposed))
    }
  }

  private func bitmap(of block: LevelBlock) throws -> Bitmap {
    let key = PictureCache.Key(picture: block.picture.key, part: block.part)
    if case .bitmap(let bitmap) = lasting.use(key) { return bitmap }
    lasting.makeRoom(for: Bitmap.byteCount(of: [block.box.width, block.box.height]))
    let bitmap = try block.decode()
    lasting.insert(.bitmap(bitmap), as: key)
    return bitmap
  }

  /// A level, which is decoded or else halved from a finer one.
  func bitmap(_ level: SIMD2<Int>, of picture: any Picture) throws -> Bitmap {
    let cache = cache(for: picture)
    let key = PictureCache.Key(picture: picture.key, part: .level(level))
    if case .bitmap(let bitmap) = cache.use(key) { return bitmap }
    let made: Bitmap
    if level.x > level.y {
      made = try bitmap(level &- [1, 0], of: picture).halved(across: true, down: false)
    } else if level.y > level.x {
      made = try bitmap(level &- [0, 1], of: picture).halved(across: false, down: true)
    } else if picture.decodedLevel(for: level.x) < level.x {
      made = try bitmap(level &- 1, of: picture).halved()
    } else {
      cache.makeRoom(for: Bitmap.byteCount(of: picture.pixels(at: level)))
      made = try picture.decode(level: level.x)
    }
    cache.insert(.bitmap(made), as: key)
    return made
  }
}

extension FramePlan {
  fileprivate var scratchBytes: Int {
    targets.filter { $0.kind == .scratch }.reduce(0) { $0 + Bitmap.byteCount(of: $1.size) }
  }
}
