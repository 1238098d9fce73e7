/// Turns a mix down, smoothly, for as long as it is too loud. A mix that never is stays as it is, to the bit.
///
/// The gain runs in straight lines from one chunk of samples to the next, and is down before a loud chunk begins.
struct Limiter {
  /// About 5 ms. Every block but the last is a whole number of these.
  static let chunkSamples = 256
  /// What a peak that is too high is brought down to. Encoders overshoot a little.
  private static let ceiling: Float = 0.95
  /// The gain stays down for longer than one period of the lowest tone, since changing it faster would distort that
  /// tone.
  private static let heldChunks = 10
  /// The share of the distance back to 1 that the gain then covers in each chunk, which makes two thirds in 0.15 s.
  private static let recovery: Float = 0.035
  /// Closer to 1 than this, the gain is 1 again.
  private static let leastReduction: Float = 0.001

  /// The block that is held back until it is known how loud the next one starts.
  private var waiting: [Sample] = []
  /// The highest gain that each of its chunks may have.
  private var allowed: [Float] = []
  /// At the start of `waiting`. Nil before the first block.
  private var gain: Float?
  private var chunksToHold = 0

  /// Takes a block, and returns the one before it. An empty block brings out the last.
  mutating func exchange(_ block: [Sample]) -> [Sample] {
    var coming = block
    let comingAllowed = coming.withUnsafeMutableBytes { bytes in
      let values = bytes.bindMemory(to: Float.self)
      let length = Self.chunkSamples * Sample.scalarCount
      return stride(from: 0, to: values.count, by: length).map { start in
        Self.allowedGain(for: UnsafeMutableBufferPointer(rebasing: values[start...].prefix(length)))
      }
    }
    var done = waiting
    for (chunk, following) in (allowed.dropFirst() + [comingAllowed.first ?? 1]).prefix(allowed.count).enumerated() {
      let from = gain ?? allowed[chunk]
      let to = nextGain(after: from, atMost: min(allowed[chunk], following))
      gain = to
      guard min(from, to) < 1 else { continue }
      let start = chunk * Self.chunkSamples
      for offset in 0..<min(Self.chunkSamples, done.count - start) {
        done[start + offset] *= from + (to - from) * Float(offset) / Float(Self.chunkSamples)
      }
    }
    waiting = coming
    allowed = comingAllowed
    return done
  }

  /// Also silences what is no finite number, which a file of floats may hold and encoders refuse.
  private static func allowedGain(for values: UnsafeMutableBufferPointer<Float>) -> Float {
    var peak: Float = 1
    for index in values.indices where !(abs(values[index]) <= peak) {
      if values[index].isFinite { peak = abs(values[index]) } else { values[index] = 0 }
    }
    return peak > 1 ? ceiling / peak : 1
  }

  private mutating func nextGain(after gain: Float, atMost highest: Float) -> Float {
    let recovered = 1 - gain < Self.leastReduction ? 1 : gain + (1 - gain) * Self.recovery
    if highest < recovered {
      chunksToHold = Self.heldChunks
      return min(gain, highest)
    }
    chunksToHold = max(chunksToHold - 1, 0)
    return chunksToHold > 0 ? gain : recovered
  }
}
