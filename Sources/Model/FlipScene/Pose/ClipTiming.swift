/// What planning and posing need to know of a clip, a sound or the file of a book's pages. Only a worker can find it out.
package struct Recording: Hashable, Sendable {
  /// Above 0 for a clip or a sound.
  package var seconds = 0.0
  package var hasSound = false
  /// Of each page that the job asks for and the file has. A plain image is one page.
  package var pageSizes: [SIMD2<Double>] = []
  /// How many pages the whole file has.
  package var pageCount = 0

  package init(pageSizes: [SIMD2<Double>], of pageCount: Int) {
    self.pageSizes = pageSizes
    self.pageCount = pageCount
  }

  package init(seconds: Double, hasSound: Bool) {
    self.seconds = seconds
    self.hasSound = hasSound
  }
}

/// A job's clips, sounds and pages, once they have been examined.
package typealias Recordings = [Asset: Recording]

/// Turns the job's time into a time in a clip or a sound. Faces with equal ones show the same frames.
package struct Playhead: Hashable, Sendable {
  /// A time that falls short of a frame's start by no more than this does so only by rounding.
  private static let slack = 1e-6

  /// On the job's clock.
  package let start: Double
  /// What is played, in the recording's own seconds.
  package let part: ClosedRange<Double>
  package let rate: Double
  package let loops: Bool

  /// `offset` is the time from which the clip's `start` counts.
  init(_ video: Video, offset: Double, seconds: Double) {
    start = offset + video.start
    part = Self.part(video.trim, of: seconds)
    rate = video.rate
    loops = video.loop
  }

  init(_ audio: Audio, seconds: Double) {
    start = audio.start
    part = Self.part(audio.trim, of: seconds)
    rate = 1
    loops = audio.loop
  }

  private static func part(_ trim: ClosedRange<Double>?, of seconds: Double) -> ClosedRange<Double> {
    trim?.clamped(to: 0...seconds) ?? 0...seconds
  }

  /// How long one pass takes on the job's clock.
  package var passSeconds: Double { (part.upperBound - part.lowerBound) / rate }

  /// On the job's clock. Nil for one that loops.
  var end: Double? { loops ? nil : start + passSeconds }

  /// The time in the clip whose frame shows. It always lies before the part's end.
  func position(at time: Double) -> Double {
    let length = part.upperBound - part.lowerBound
    guard length > 2 * Self.slack else { return part.lowerBound }
    let played = max(time - start, 0) * rate + Self.slack
    let inPart = loops ? played.truncatingRemainder(dividingBy: length) : min(played, length - Self.slack)
    return part.lowerBound + inPart
  }
}

/// One face's clip, and the time for which the face is part of the job.
struct ClipUse {
  /// From the start of the transition that brings a face, to the end of the one that replaces it.
  struct Stay {
    var arrival = -Double.infinity
    /// The transition in which it goes. Nil when it stays to the end.
    var leaving: ClosedRange<Double>?

    /// The same stay, unless this transition ends it sooner.
    func ended(by transition: ClosedRange<Double>) -> Stay {
      guard transition.upperBound < leaving?.upperBound ?? .infinity else { return self }
      return Stay(arrival: arrival, leaving: transition)
    }
  }

  let video: Video
  let pointer: String
  /// The time from which its `start` counts.
  let offset: Double
  let stay: Stay

  var asset: Asset { Asset(.video, video.path) }

  func playhead(in recordings: Recordings) -> Playhead? {
    recordings[asset].map { Playhead(video, offset: offset, seconds: $0.seconds) }
  }
}

extension Job {
  /// Every face that has a clip.
  var clipUses: [ClipUse] {
    var finder = ClipFinder()
    finder.visit(layers, at: "", offset: 0, stay: ClipUse.Stay())
    return finder.uses
  }

  /// `duration`, or else until the last animation or book, and the last clip that does not loop, have ended.
  package func length(with recordings: Recordings) -> Seconds {
    if let duration { return Seconds(duration) }
    let clipEnds = recordings.isEmpty ? [] : clipUses.compactMap { $0.playhead(in: recordings)?.end }
    return max(lastAnimationEnd(with: recordings), Seconds(clipEnds.max() ?? 0))
  }
}

private struct ClipFinder {
  /// One of a layer's faces.
  private struct Side {
    let face: Face
    let pointer: String
    let offset: Double
    var stay: ClipUse.Stay
  }

  private(set) var uses: [ClipUse] = []

  mutating func visit(_ layers: [Layer], at pointer: String, offset: Double, stay: ClipUse.Stay) {
    for (index, layer) in layers.enumerated() where layer.mayHoldClip {
      visit(layer, at: "\(pointer)/layers/\(index)", offset: offset, stay: stay)
    }
  }

  private mutating func visit(_ layer: Layer, at pointer: String, offset: Double, stay: ClipUse.Stay) {
    for side in Self.sides(of: layer, at: pointer, offset: offset, stay: stay) {
      if let video = side.face.video {
        uses.append(ClipUse(video: video, pointer: side.pointer + "/video", offset: side.offset, stay: side.stay))
      }
      visit(side.face.layers, at: side.pointer, offset: side.offset, stay: side.stay)
    }
    if let mask = layer.mask { visit(mask, at: pointer + "/mask", offset: offset, stay: stay) }
  }

  /// Follows a layer's transitions, to learn when each of its faces comes and goes.
  private static func sides(of layer: Layer, at pointer: String, offset: Double, stay: ClipUse.Stay) -> [Side] {
    var sides = [Side(face: layer.front, pointer: pointer, offset: offset, stay: stay)]
    // The layer's present faces, as indices into `sides`.
    var current = Sides(front: 0)
    if let back = layer.back {
      current.back = sides.count
      sides.append(Side(face: back, pointer: pointer + "/back", offset: offset, stay: stay))
    }
    let pages = layer.book?.shownFaces ?? []
    sides += pages.indices.map {
      Side(face: pages[$0], pointer: "\(pointer)/book/pages/\($0)", offset: offset, stay: stay)
    }
    let animations = layer.front.animations
    let clocks = animations.clocks(offset: offset)
    let changes = animations.indices.filter { animations[$0].transition != nil }
    for index in changes.sorted(by: { clocks[$0].start < clocks[$1].start }) {
      let clock = clocks[index]
      var incoming: Int?
      if let face = animations[index].face {
        let arrived = ClipUse.Stay(arrival: max(stay.arrival, clock.start), leaving: stay.leaving)
        let place = "\(pointer)/animations/\(index)/face"
        let arriving = sides.count
        sides.append(Side(face: face, pointer: place, offset: clock.start, stay: arrived))
        // A transition that falls back takes its own face away again.
        let leaving = clock.completes ? current.front : arriving
        sides[leaving].stay = sides[leaving].stay.ended(by: clock.start...max(clock.end, clock.start))
        incoming = arriving
      }
      if clock.completes { current = current.changed(by: incoming) }
    }
    return sides
  }
}

extension Layer {
  fileprivate var mayHoldClip: Bool {
    front.video != nil || !front.layers.isEmpty || back != nil || mask != nil || book != nil
      || front.animations.contains { $0.face != nil }
  }
}
