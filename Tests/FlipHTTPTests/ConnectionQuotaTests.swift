import Testing

@testable import FlipHTTP

@Suite struct ConnectionQuotaTests {
  @Test func connectionsPastTheLimitAreRefusedAndThenDropped() {
    var quota = ConnectionQuota(limit: 1)
    let verdicts = (0..<100).map { _ in quota.open(for: 1) }
    #expect(verdicts.prefix(2) == [.serve, .refuse] && verdicts.last == .drop)
    #expect(quota.open(for: 2) == .serve)
    quota.close(.serve, for: 1)
    #expect(quota.open(for: 1) == .serve)
  }
}
