/// One of several shares of a batch. Rows are dealt out in turn, so a table sorted by cost still splits evenly.
package struct Shard: Equatable, Sendable {
  private let index: Int
  private let count: Int

  package static let whole = Shard(index: 0, count: 1)

  private init(index: Int, count: Int) {
    self.index = index
    self.count = count
  }

  /// Reads `K/N`, with K from 0.
  package init?(_ text: String) {
    let numbers = text.split(separator: "/", omittingEmptySubsequences: false).map { Int($0) }
    guard numbers.count == 2, let index = numbers[0], let count = numbers[1], index >= 0, index < count else {
      return nil
    }
    self.init(index: index, count: count)
  }

  /// Its share of the indices below `total`.
  package func share(of total: Int) -> [Int] { Array(stride(from: index, to: total, by: count)) }
}
