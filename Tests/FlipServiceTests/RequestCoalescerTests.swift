import FlipEngine
import FlipProtocol
import Posix
import TestSupport
import Testing

@testable import FlipService

@Suite struct RequestCoalescerTests {
  private let coalescer = RequestCoalescer<Int>()

  /// Sends a request from another thread, and returns once it has joined a flight. Its own work would give -1.
  private func join(_ key: String, hasGone: Bool = false) -> Promise<Result<Int, Problem>> {
    let answer = Promise<Result<Int, Problem>>()
    let before = coalescer.requestCount
    Thread { [coalescer] in
      answer.fulfil(Result { () throws(Problem) in try coalescer.share(key, hasGone: { hasGone }, work: { _ in -1 }) })
    }
    #expect(throws: Never.self) { try blockUntil { coalescer.requestCount != before } }
    return answer
  }

  @Test func aClientThatStaysKeepsTheWorkWanted() throws {
    var follower: Promise<Result<Int, Problem>>?
    let first = try coalescer.share("a") {
      true
    } work: { isWanted in
      follower = join("a")
      return isWanted() ? 1 : 0
    }
    #expect(first == 1)
    #expect(follower?.wait() == .success(1))
    #expect(coalescer.requestCount == 0)
  }

  @Test func nobodyJoinsWorkThatWasGivenUp() throws {
    let later = try coalescer.share("a") {
      true
    } work: { isWanted in
      _ = join("a", hasGone: true)
      #expect(!isWanted())
      return try coalescer.share("a", hasGone: { false }, work: { _ in 2 })
    }
    #expect(later == 2)
  }

  @Test func aFailureReachesAllAndIsNotKept() throws {
    var follower: Promise<Result<Int, Problem>>?
    #expect(throws: Problem.stopping) {
      try coalescer.share("a") {
        false
      } work: { _ in
        follower = join("a")
        throw Problem.stopping
      }
    }
    #expect(follower?.wait() == .failure(.stopping))
    #expect(try coalescer.share("a", hasGone: { false }, work: { _ in 3 }) == 3)
  }
}
