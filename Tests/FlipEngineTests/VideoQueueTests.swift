import Testing

@testable import FlipEngine

private let tiny = VideoQueue.Size(pixels: 160 * 120, bytes: 1 << 20)

/// A queue for two workers, in whose line so many rows stand.
private func queue(rows: Int) -> VideoQueue {
  var queue = VideoQueue(workers: 2)
  for _ in 0..<rows { _ = queue.enterRow() }
  return queue
}

extension VideoQueue {
  fileprivate var startedRows: Int { (0..<100).count(where: mayStart) }

  /// Adds the one video of each of these rows, and returns their groups.
  fileprivate mutating func add(_ video: Size, ofRows rows: Range<Int>) -> [Int] {
    rows.map { add(video, ofRow: $0, among: 1) }
  }
}

@Suite struct VideoQueueTests {
  @Test func aGroupWaitsUntilItIsFull() {
    var queue = queue(rows: 17)
    #expect(queue.add(tiny, ofRows: 0..<11).max() == 0)
    #expect(!queue.isDue(group: 0))
    #expect(queue.add(tiny, ofRows: 11..<12) == [0])
    #expect(queue.isDue(group: 0))
    #expect(queue.add(tiny, ofRows: 12..<13) == [1])
    #expect(!queue.isDue(group: 1))
  }

  @Test func aGroupDoesNotWaitForRowsThatAreGone() {
    var queue = queue(rows: 2)
    let group = queue.add(tiny, ofRow: 0, among: 1)
    #expect(!queue.isDue(group: group))
    queue.leave(row: 1)
    #expect(queue.isDue(group: group))
  }

  @Test func aGroupWaitsForAllVideosOfARow() {
    var queue = queue(rows: 1)
    let group = queue.add(tiny, ofRow: 0, among: 2)
    #expect(!queue.isDue(group: group))
    #expect(queue.add(tiny, ofRow: 0, among: 2) == group)
    #expect(queue.isDue(group: group))
  }

  @Test(arguments: [VideoQueue.Size(pixels: 300_000, bytes: 1), VideoQueue.Size(pixels: 1, bytes: 30 << 20)])
  func largerVideosMakeSmallerGroups(video: VideoQueue.Size) {
    var queue = queue(rows: 17)
    #expect(queue.add(video, ofRows: 0..<7) == [0, 0, 0, 1, 1, 1, 2])
  }

  @Test func aGroupGoesOnGatheringWhileAnotherIsEncoded() {
    var queue = queue(rows: 17)
    #expect(queue.add(tiny, ofRows: 0..<1) == [0])
    #expect([0, 1].map { queue.start(group: $0) } == [true, false])
    #expect(queue.add(tiny, ofRows: 1..<3) == [1, 1])
    queue.endGroup()
    #expect([1].map { queue.start(group: $0) } == [true])
    #expect(queue.add(tiny, ofRows: 3..<4) == [2])
  }

  @Test func aLargeVideoGoesAlone() {
    #expect(VideoQueue.accepts(tiny))
    #expect(!VideoQueue.accepts(.init(pixels: 1280 * 720, bytes: 1)))
    #expect(!VideoQueue.accepts(.init(pixels: 1, bytes: 33 << 20)))
  }

  @Test func aWaitingRowGivesItsPlaceAwayWhileMemoryAllows() {
    var queue = queue(rows: 17)
    let heavy = VideoQueue.Size(pixels: 1, bytes: 24 << 20)
    #expect(queue.startedRows == 5)
    _ = queue.add(heavy, ofRows: 0..<3)
    #expect(queue.startedRows == 8)
    _ = queue.add(heavy, ofRows: 3..<4)
    #expect(queue.startedRows == 5)
    queue.remove(heavy)
    queue.leave(row: 0)
    #expect(queue.startedRows == 9)
  }
}
