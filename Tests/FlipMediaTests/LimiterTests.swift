import Testing

@testable import FlipMedia

@Suite struct LimiterTests {
  private func limited(_ samples: [Sample], inBlocksOf chunks: Int) -> [Sample] {
    var limiter = Limiter()
    let length = chunks * Limiter.chunkSamples
    let blocks = stride(from: 0, to: samples.count, by: length).map { Array(samples[$0...].prefix(length)) }
    return (blocks + [[]]).flatMap { limiter.exchange($0) }
  }

  @Test func whatIsNotTooLoudStaysAsItIs() {
    let samples = (0..<3001).map { Sample(Float($0 % 201 - 100) / 100, 0.5) }
    #expect(limited(samples, inBlocksOf: 4) == samples)
  }

  @Test(arguments: [0, 1023, 1024, 1500, 3000]) func aPeakIsMetSmoothlyWhereverBlocksEnd(place: Int) {
    var samples = [Sample](repeating: [0.5, 0.5], count: 3001)
    samples[place].x = -2
    let result = limited(samples, inBlocksOf: 4)
    #expect(result == limited(samples, inBlocksOf: 1))
    #expect((-1 ... -0.9).contains(result[place].x))
    #expect(zip(result, result.dropFirst()).allSatisfy { abs($0.y - $1.y) < 0.002 })
  }

  @Test func whatIsNoNumberIsSilenced() {
    #expect(limited([[.nan, .infinity], [0.5, 0.5]], inBlocksOf: 1) == [.zero, [0.5, 0.5]])
  }
}
