import FlipEngine
import Testing

@Suite struct ClipRangeTests {
  /// The frames that each worker draws, when they are all equally quick.
  private func share(frames: Int, among workers: Int, decoding: Double = 0.001, window: Int? = nil) -> [[Int]] {
    var scheduler = Scheduler(workers: workers)
    var demand = Scheduler.Demand(frames: RangeSet(0..<frames), pixels: 1920 * 1080)
    demand.decoding = Scheduler.Decoding(secondsPerFrame: decoding, seekSeconds: 0.15)
    demand.window = window
    scheduler.add(1, demand)
    var seats = Array(repeating: Scheduler.Seat(), count: workers)
    var drawn = Array(repeating: [Int](), count: workers)
    repeat {
      for seat in seats.indices { seats[seat].user = nil }
      while let run = scheduler.next(for: seats) {
        seats[run.seat].user = 0
        seats[run.seat].lastJob = 1
        seats[run.seat].nextFrames[1] = run.frames.upperBound
        drawn[run.seat] += run.frames
      }
    } while seats.contains { $0.user != nil }
    return drawn
  }

  @Test(arguments: [2, 3, 8])
  func everyFrameGoesOutOnceAndWorkersSeldomSeek(workers: Int) {
    let drawn = share(frames: 5000, among: workers)
    #expect(drawn.joined().sorted() == Array(0..<5000))
    for frames in drawn {
      #expect(frames.count > 5000 / workers / 2)
      #expect(zip(frames, frames.dropFirst()).count { $1 != $0 + 1 } <= 4)
    }
  }

  @Test func framesInOrderAreTakenInTurnsOnlyWhereDecodingIsCheap() {
    #expect(share(frames: 100, among: 2, decoding: 0.01, window: 100) == [Array(0..<100), []])
    #expect(share(frames: 100, among: 2, decoding: 0.001, window: 100).allSatisfy { $0.count > 40 })
  }

  @Test func aShortJobStaysOnOneWorker() {
    #expect(share(frames: 60, among: 2) == [Array(0..<60), []])
  }
}
