/// What a channel carries. The messages that pass for every run are only numbers, and go as such: with caches that a
/// frame has just emptied, `Codable` would take a few percent of the job's time.
package protocol Message: Codable {
  /// A tag and its numbers. Nil for a message that goes as JSON.
  var shorthand: SIMD4<Int>? { get }
  init?(shorthand: SIMD4<Int>)
}

extension Request: Message {
  package var shorthand: SIMD4<Int>? {
    switch self {
    case .run(let job, let frames): [0, job, frames.lowerBound, frames.upperBound]
    case .forget(let job): [1, job, 0, 0]
    case .stop: [2, 0, 0, 0]
    case .probe, .load, .encode: nil
    }
  }

  package init?(shorthand words: SIMD4<Int>) {
    switch words[0] {
    case 0 where words[2] <= words[3]: self = .run(job: words[1], frames: words[2]..<words[3])
    case 1: self = .forget(job: words[1])
    case 2: self = .stop
    default: return nil
    }
  }
}

extension Reply: Message {
  package var shorthand: SIMD4<Int>? {
    if case .progress(let frames, let bytes, let isLast) = self { [0, frames, bytes, isLast ? 1 : 0] } else { nil }
  }

  package init?(shorthand words: SIMD4<Int>) {
    guard words[0] == 0 else { return nil }
    self = .progress(frames: words[1], bytes: words[2], isLast: words[3] == 1)
  }
}
