import FlipBatch
import Testing

struct ShardTests {
  @Test(arguments: [1, 3, 10, 11])
  func sharesMakeTheWhole(count: Int) throws {
    let shares = try (0..<count).map { try #require(Shard("\($0)/\(count)")).share(of: 10) }
    #expect(shares.joined().sorted() == Array(0..<10))
  }

  @Test func theLargestCountDoesNotOverflow() { #expect(Shard("2/\(Int.max)")?.share(of: 10) == [2]) }

  @Test(arguments: ["", "1", "3/3", "-1/3", "0/0", "1/2/3", "a/b", "0/99999999999999999999"])
  func refusesOtherText(text: String) { #expect(Shard(text) == nil) }
}
