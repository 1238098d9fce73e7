/// Decides which accepted jobs the engine holds. Each running job costs memory, descriptors and perhaps an encoder, so
/// their number is bounded. A job waits only behind its owner's jobs of about its own size.
struct Lanes: Sendable {
  struct Lane: Hashable, Sendable {
    private let owner: UInt32
    private let size: Int

    init(owner: UInt32, work: Double) {
      self.owner = owner
      size = Lanes.size(of: work)
    }
  }

  /// Jobs with less work than this share a lane.
  private static let leastWork = 0x1p22
  private static let doublingsForEachSize = 3

  /// The size class of a job, which rises by one for each eightfold in work.
  static func size(of work: Double) -> Int { (max(leastWork, work).exponent &+ 1) / doublingsForEachSize }

  /// What drawing some frames costs, in pixels.
  static func work(frames: Int, size: SIMD2<Int>) -> Double {
    let costOfAnyFrame = 100_000.0
    return (Double(size.x) * Double(size.y) + costOfAnyFrame) * Double(frames)
  }

  /// How many jobs run at once in each lane.
  let width: Int
  private var lanes: [Lane: (running: Int, waiting: ArraySlice<String>)] = [:]

  /// A lane is wide enough that workers stay busy while some of its jobs start or end.
  init(workers: Int) { width = 2 * workers + 2 }

  /// True when the job may start now. Otherwise it waits its turn.
  mutating func enter(_ id: String, _ lane: Lane) -> Bool {
    let hasRoom = lanes[lane]?.running ?? 0 < width
    if hasRoom { lanes[lane, default: (0, [])].running += 1 } else { lanes[lane]?.waiting.append(id) }
    return hasRoom
  }

  /// A running job has ended. Returns the job that takes its place.
  mutating func leave(_ lane: Lane) -> String? {
    if let next = lanes[lane]?.waiting.popFirst() { return next }
    lanes[lane]?.running -= 1
    if lanes[lane]?.running == 0 { lanes[lane] = nil }
    return nil
  }

  /// Takes out a job that is waiting.
  mutating func withdraw(_ id: String, _ lane: Lane) {
    guard let index = lanes[lane]?.waiting.firstIndex(of: id) else { return }
    lanes[lane]?.waiting.remove(at: index)
  }
}
