import FlipService
import Posix
import TestSupport
import Testing

@Suite struct ConcurrencyLimiterTests {
  /// Threads that stay inside a limiter until they are let go.
  private final class Crowd: Sendable {
    let inside = Monitor<[String]>([])
    private let released = Monitor<Set<String>>([])
    private let limiter: ConcurrencyLimiter

    init(_ limiter: ConcurrencyLimiter) { self.limiter = limiter }

    /// Returns when the visitor is inside or waits.
    func send(_ name: String, user: UInt32, alone: Bool = false) {
      let waiting = limiter.queueLength
      Thread { [self] in
        limiter.pass(user, alone: alone) {
          inside.withLock { $0.append(name) }
          released.wait { $0.contains(name) ? () : nil }
          inside.withLock { $0.removeAll { $0 == name } }
        }
      }
      #expect(throws: Never.self) { try blockUntil { inside.value.contains(name) || limiter.queueLength != waiting } }
    }

    func release(_ names: String...) { released.withLock { $0.formUnion(names) } }

    func comes(toHold names: Set<String>) -> Bool {
      inside.wait(seconds: 30) { Set($0) == names ? true : nil } ?? false
    }
  }

  @Test func aUsersVisitsWaitInOrderAndBlockNoOtherUser() {
    let crowd = Crowd(ConcurrencyLimiter(placesForEach: 2))
    crowd.send("first", user: 1)
    crowd.send("alone", user: 1, alone: true)
    crowd.send("last", user: 1)
    crowd.send("other", user: 2)
    #expect(crowd.comes(toHold: ["first", "other"]))
    crowd.release("first", "other")
    #expect(crowd.comes(toHold: ["alone"]))
    crowd.release("alone")
    #expect(crowd.comes(toHold: ["last"]))
    crowd.release("last")
  }

  @Test func allUsersTogetherAreBounded() {
    let crowd = Crowd(ConcurrencyLimiter(placesForEach: 1, placesForAll: 2))
    for user in UInt32(1)...3 { crowd.send("\(user)", user: user) }
    #expect(crowd.comes(toHold: ["1", "2"]))
    crowd.release("1")
    #expect(crowd.comes(toHold: ["2", "3"]))
    crowd.release("2", "3")
  }
}
