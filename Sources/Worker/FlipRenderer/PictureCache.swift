import FlipPixels
import FlipPlanner

/// Keeps pictures' levels and textures within a budget, and drops the least recently used first.
///
/// There are two budgets, because dropping what the next frame needs would have it decoded again in every frame. What
/// recent frames have not used is held to the small one, and what is in use may grow to the large one. It has no lock,
/// and belongs to the renderer's thread.
final class PictureCache {
  struct Key: Hashable {
    enum Part: Hashable {
      case level(SIMD2<Int>)
      /// Of a level that is too large to be kept whole.
      case block(PixelBox, level: SIMD2<Int>)
      case texture(PictureTexture.Spec)
    }

    let picture: String
    let part: Part
  }

  enum Content {
    case bitmap(Bitmap)
    case texture(Texture)
  }

  private final class Entry {
    /// What an entry takes besides its pixels, which matters for small ones.
    private static let overheadBytes = 4096

    let content: Content
    var lastFrame = 0
    var lastUse = 0

    init(_ content: Content) { self.content = content }

    var byteCount: Int {
      switch content {
      case .bitmap(let bitmap): bitmap.byteCount + Self.overheadBytes
      case .texture(let texture): texture.byteCount + Self.overheadBytes
      }
    }
  }

  /// A sweep frees an extra one part in this many of the budget, so that the next few calls need no sort.
  private static let spareParts = 16

  /// In bytes. Past `idle`, what recent frames have not used is dropped. Past `all`, anything is.
  var budget = (idle: Tuning.idleTextureBytes, all: Int.max)
  private let afterDroppingUsedEntries: () -> Void
  private var entries: [Key: Entry] = [:]
  private var byteCount = 0
  private var holes = HeapHoles()
  private var frame = 0
  private var uses = 0
  private var neededPictures: () -> Set<String> = { [] }
  /// What this frame is unlikely to use, with the least recently used last. Found when something first has to go.
  private var idleKeys: [Key]?

  /// `afterDroppingUsedEntries` is called when entries have gone that this frame has used.
  init(afterDroppingUsedEntries: @escaping () -> Void) { self.afterDroppingUsedEntries = afterDroppingUsedEntries }

  /// `neededPictures` gives the keys of the frame's pictures. It is asked only when something has to go.
  func beginFrame(neededPictures: @escaping () -> Set<String>) {
    frame += 1
    self.neededPictures = neededPictures
    idleKeys = nil
  }

  func endFrame() { neededPictures = { [] } }

  /// Nil when it is not kept.
  func use(_ key: Key) -> Content? {
    guard let entry = entries[key] else { return nil }
    noteUse(of: entry)
    return entry.content
  }

  func insert(_ content: Content, as key: Key) {
    let entry = Entry(content)
    noteUse(of: entry)
    entries[key] = entry
    byteCount += entry.byteCount
  }

  /// Drops what it takes for this many more bytes to fit.
  func makeRoom(for bytes: Int) {
    guard byteCount + bytes > budget.idle else { return }
    func isOver(_ budget: Int) -> Bool { byteCount + bytes > budget - budget / Self.spareParts }
    // Nothing becomes idle during a frame, so one search serves all of it.
    if idleKeys == nil { idleKeys = findIdleKeys() }
    while isOver(budget.idle), let key = idleKeys?.popLast() {
      if entries[key]?.lastFrame != frame { remove(key) }
    }
    guard byteCount + bytes > budget.all else { return }
    let oldestFirst = entries.sorted { $0.value.lastUse < $1.value.lastUse }.map(\.key)
    for key in oldestFirst where isOver(budget.all) { remove(key) }
    afterDroppingUsedEntries()
  }

  private func noteUse(of entry: Entry) {
    uses += 1
    entry.lastFrame = frame
    entry.lastUse = uses
  }

  private func findIdleKeys() -> [Key] {
    let needed = neededPictures()
    let idle = entries.filter { key, entry in
      // What the last frame used of a picture that is still needed is about to be used again.
      entry.lastFrame < (needed.contains(key.picture) ? frame - 1 : frame)
    }
    return idle.sorted { $0.value.lastUse > $1.value.lastUse }.map(\.key)
  }

  private func remove(_ key: Key) {
    let bytes = entries.removeValue(forKey: key)?.byteCount ?? 0
    byteCount -= bytes
    // A cache that keeps nothing idle fills the same holes again in the next frame.
    if budget.idle > 0 { holes.add(bytes) }
  }
}
