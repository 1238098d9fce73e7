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
    case .pause: [3, 0, 0, 0]
    case .resume: [4, 0, 0, 0]
    case .probe, .load, .encode: nil
    }
  }

  package init?(shorthand words: SIMD4<Int>) {
    switch words[0] {
    case 0 where words[2] <= words[3]: self = .run(job: words[1], frames: words[2]..<words[3])
    case 1: self = .forget(job: words[1])
    case 2: self = .stop
    case 3: self = .pause
    case 4: self = .resume
    default: return nil
    }
  }
}

extension Reply: Message {
  package var shorthand: SIMD4<Int>? {
    switch self {
    case .progress(let frames, let bytes, let isLast): [0, frames, bytes, isLast ? 1 : 0]
    case .paused: [1, 0, 0, 0]
    case .ready, .probed, .failed, .worn: nil
    }
  }

  package init?(shorthand words: SIMD4<Int>) {
    switch words[0] {
    case 0: self = .progress(frames: words[1], bytes: words[2], isLast: words[3] == 1)
    case 1: self = .paused
    default: return nil
    }
  }
}
