/// Decides when the drawn videos of a batch go to one ffmpeg together, and how many rows are under way meanwhile.
///
/// It keeps no clock and does no input or output. `VideoGroups` does the waiting and the encoding.
struct VideoQueue {
  /// What a video takes of a group's room.
  struct Size {
    /// The pixels of one frame, which decide how much memory its encoder needs.
    var pixels: Int
    /// The size of all its raw frames.
    var bytes: Int
  }

  /// The most that one ffmpeg takes. The encoders of that many pixels need less memory than that of one 1080p video.
  static let mostVideos = 12
  private static let groupRoom = Size(pixels: 1 << 20, bytes: 96 << 20)
  /// A larger video takes long enough to pay for an ffmpeg of its own. The bytes are those of an `OrderedSink`'s ring.
  private static let largestVideo = Size(pixels: groupRoom.pixels / 2, bytes: 32 << 20)
  /// Once the waiting videos take this much memory for each worker, a waiting row no longer lets another start.
  private static let heldBytesForEachWorker = 48 << 20
  /// One ffmpeg keeps about this many cores busy. More of them at once would only take memory.
  private static let workersForEachFFmpeg = 4

  /// A waiting row holds its frames and its files open. Most of a low limit is left to the rows that are being drawn.
  private static let descriptorsForEachWaitingRow = 64

  private let workers: Int
  private var rowsEntered = 0
  private var rowsLeft = 0
  /// How many videos each row under way has added.
  private var addedVideos: [Int: Int] = [:]
  /// The rows under way that have added all of theirs.
  private var waitingRows: Set<Int> = []
  /// The size of the videos that are drawn and not yet encoded.
  private var heldBytes = 0
  /// The number of the group that is still taking videos, and those that it has.
  private var openGroup = 0
  private var gathered: [Size] = []
  private var runningGroups = 0

  init(workers: Int) { self.workers = workers }

  static func accepts(_ video: Size) -> Bool {
    video.pixels <= largestVideo.pixels && video.bytes <= largestVideo.bytes
  }

  /// How many rows it takes to keep every worker busy while others are being prepared or finished.
  private var drawingRows: Int { 2 * workers + 1 }

  /// The most rows that can be under way: those being drawn, and those whose videos wait for a group.
  func mostRows(descriptorLimit: Int) -> Int {
    drawingRows + min(Self.mostVideos * max(workers / 2, 1), descriptorLimit / Self.descriptorsForEachWaitingRow)
  }

  /// Returns the row's place in line.
  mutating func enterRow() -> Int {
    rowsEntered += 1
    return rowsEntered - 1
  }

  mutating func leave(row: Int) {
    rowsLeft += 1
    addedVideos[row] = nil
    waitingRows.remove(row)
  }

  /// Rows start in their order. One whose videos are drawn gives its place to the next.
  func mayStart(row: Int) -> Bool {
    let hasRoom = heldBytes < Self.heldBytesForEachWorker * max(workers, 2)
    return row < rowsLeft + drawingRows + (hasRoom ? waitingRows.count : 0)
  }

  /// Returns the number of the video's group. It is one of `count` that its row has to add.
  mutating func add(_ video: Size, ofRow row: Int, among count: Int) -> Int {
    if !hasRoom(for: video) { close(group: openGroup) }
    let group = openGroup
    gathered.append(video)
    heldBytes += video.bytes
    addedVideos[row, default: 0] += 1
    if addedVideos[row] == count { waitingRows.insert(row) }
    // The next row's video is likely to have the same size.
    if !hasRoom(for: video) { close(group: group) }
    return group
  }

  /// Notes that a video's frames are no longer held.
  mutating func remove(_ video: Size) { heldBytes -= video.bytes }

  /// Whether a group is full, or no row is left that could add to it.
  func isDue(group: Int) -> Bool { group < openGroup || rowsEntered - rowsLeft <= waitingRows.count }

  /// False while the group has to wait for others to end.
  mutating func start(group: Int) -> Bool {
    guard runningGroups < max(workers / Self.workersForEachFFmpeg, 1) else { return false }
    runningGroups += 1
    close(group: group)
    return true
  }

  mutating func endGroup() { runningGroups -= 1 }

  /// From now on, videos go to a later group.
  private mutating func close(group: Int) {
    guard group == openGroup else { return }
    openGroup += 1
    gathered = []
  }

  private func hasRoom(for video: Size) -> Bool {
    let videos = gathered + [video]
    let pixels = videos.map(\.pixels).reduce(0, +)
    let bytes = videos.map(\.bytes).reduce(0, +)
    return videos.count <= Self.mostVideos && pixels <= Self.groupRoom.pixels && bytes <= Self.groupRoom.bytes
  }
}
