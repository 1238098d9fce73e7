import FlipJSON
import FlipProtocol

/// One appearance of a slide, on the clock of the face that shows it.
struct SlideAppearance {
  let index: Int
  /// When the transition to it starts and ends. For the first slide, that is over before the show begins.
  let arrival: ClosedRange<Double>
  let hold: Double
  /// When it has gone, or the show ends.
  let end: Double
  /// When a clip begins to play.
  var start = 0.0
  /// Set for the first slide as a loop ends with it. It then only leads up to how the show begins.
  var closesLoop = false
}

/// When each slide of a show comes and goes.
struct Schedule {
  /// `--length` cuts clips rather than hold a picture for less than this.
  private static let leastHold = 1.0
  /// Time that is left over counts in so many steps a second, so that a sum of many thirds leaves none.
  private static let roomSteps = 1e8
  private static let shortenedSteps = 1e4

  /// How long one transition takes.
  let duration: Double
  /// How long the last one takes.
  private(set) var lastDuration: Double
  /// Whether the job needs no `duration`, since its animations end with its last frame.
  private(set) var endsByItself = false
  /// For each slide: the time between the transitions before and after it, and when the one after it starts.
  private(set) var holds: [Double] = []
  private(set) var transitionStarts: [Double] = []
  /// How long the whole show lasts.
  private(set) var seconds = 0.0
  private(set) var warnings: [Diagnostic] = []
  private let slides: [Slideshow.Slide]
  private let loops: Bool

  /// `hold` is for a picture that has none of its own. A slide gets its `neededHolds` unless its time is fixed. Throws when
  /// the show's length is too short for its slides.
  init(of show: Slideshow, usualDuration: Double, hold: Double, neededHolds: [Double]? = nil) throws {
    duration = try show.duration ?? Self.duration(atMost: usualDuration, fitting: show)
    lastDuration = duration
    slides = show.slides
    loops = show.loops
    let isFixed = show.hold != nil || show.length != nil
    let needs = slides.indices.map { isFixed || show.slides[$0].hold != nil ? 0 : neededHolds?[$0] ?? 0 }
    holds = slides.indices.map { slides[$0].hold ?? max(naturalHold(of: $0, standard: hold), needs[$0]) }
    if let length = show.length { try fitHolds(to: length) }
    // Only the differences from the usual hold are added up, so that rounding does not pile up in an even show.
    var extra = 0.0
    for index in slides.indices {
      extra += holds[index] - hold
      transitionStarts.append(max(Slideshow.tidy(Double(index) * (hold + duration) + hold + extra), 0))
    }
    seconds = show.length ?? max(Double(slides.count) * (hold + duration) + extra, 0)
    if let beat = show.beat { try moveChanges(onto: beat, of: show, needs: needs) }
  }

  /// Lets the job go without a `duration`, so that it follows when slides are added to it.
  ///
  /// Such a job ends with a frame of its final pose. In a loop that would repeat the first frame, so the last transition
  /// ends one frame sooner.
  mutating func leaveEndOpen(frameRate: Double) {
    let shortened = ((duration - 1 / frameRate) * Self.shortenedSteps).rounded(.down) / Self.shortenedSteps
    guard !loops || shortened >= duration / 2 && shortened > 0 else { return }
    endsByItself = true
    if loops { lastDuration = shortened }
  }

  /// Puts the middle of each transition on a beat. Under `--length`, the last one stays where it is.
  private mutating func moveChanges(onto beat: Beat, of show: Slideshow, needs: [Double]) throws {
    var arrival = 0.0
    var lateness = 0.0
    for index in slides.indices {
      let earliest = arrival + max(needs[index], min(holds[index], 1 / show.frameRate))
      var start = transitionStarts[index]
      if show.length == nil || index < slides.count - 1 {
        let nearest = beat.nearest(to: start + lateness + duration / 2)
        let chosen = max(nearest, beat.first(from: earliest + duration / 2))
        if show.length == nil { lateness += chosen - nearest }
        start = Slideshow.tidy(chosen - duration / 2)
      }
      guard Slideshow.tidy(start - arrival, steps: Self.roomSteps) >= 0 else {
        throw Problem(
          .badUsage, "--length has too few beats for \(slides.count) slides",
          remedy: "give a longer one, or double --bpm")
      }
      transitionStarts[index] = start
      holds[index] = max(start - arrival, 0)
      arrival = start + duration
    }
    seconds = show.length ?? arrival
  }

  /// A transition takes no longer than a slide rests, so a short length shortens both alike.
  private static func duration(atMost usual: Double, fitting show: Slideshow) throws -> Double {
    guard let length = show.length else { return usual }
    let given = show.slides.compactMap(\.hold)
    let freeCount = show.slides.count - given.count
    let share = Slideshow.tidy(length - given.reduce(0, +)) / Double(show.slides.count + freeCount)
    // A slide has two shares, its hold and a transition, and needs a frame in them.
    guard share >= min(freeCount > 0 ? 1 / show.frameRate / 2 : 0, usual) else {
      let others = given.isEmpty ? "" : " and the holds of the table and the cards"
      throw Problem(
        .badUsage,
        "--length is \(spell(length)), which is too short for \(show.slides.count) slides\(others)",
        remedy: "give a longer one")
    }
    return min(share, usual)
  }

  /// The first slide, as the show begins. In a loop, the last transition has brought it.
  var opening: SlideAppearance {
    SlideAppearance(index: 0, arrival: (loops ? -duration : 0)...0, hold: holds[0], end: holds[0] + duration)
  }

  /// The slide that comes in after this one. When that is the first again, a clip waits at its first frame.
  func cue(after previous: Int) -> SlideAppearance {
    let index = (previous + 1) % slides.count
    guard index > 0 else {
      return SlideAppearance(
        index: 0, arrival: 0...duration, hold: holds[0], end: lastDuration, start: duration, closesLoop: true)
    }
    let spare = max((slides[index].playingSeconds ?? 0) - holds[index], 0)
    let end = duration + holds[index] + (index == slides.count - 1 ? lastDuration : duration)
    return SlideAppearance(
      index: index, arrival: 0...duration, hold: holds[index], end: Slideshow.tidy(end),
      start: Slideshow.tidy(duration - min(spare, duration) / 2))
  }

  /// A clip plays from the middle of one transition to the middle of the next, which is while it shows most. A short
  /// one plays between them, and a short animation repeats.
  private func naturalHold(of index: Int, standard: Double) -> Double {
    guard let seconds = slides[index].playingSeconds else { return standard }
    let overlap = index == 0 ? duration / 2 : duration
    return max(seconds - overlap, slides[index].clip?.isAnimation == true ? standard : min(seconds, standard))
  }

  /// Pictures and animations share what the transitions, the table's holds and the clips leave.
  private mutating func fitHolds(to length: Double) throws {
    let free = slides.indices.filter { slides[$0].hold == nil }
    let taken = Double(slides.count) * duration + slides.compactMap(\.hold).reduce(0, +)
    let room = Slideshow.tidy(length - taken, steps: Self.roomSteps)
    let sizes = "--length is \(Self.spell(length)), but the \(slides.count) transitions"
    let others = free.count < slides.count ? " and the holds of the table and the cards" : ""
    guard room >= 0 else {
      throw Problem(
        .badUsage, "\(sizes)\(others) take \(Self.spell(taken))", remedy: "give a longer one, or a shorter --duration")
    }
    guard room == 0 || !free.isEmpty else {
      throw Problem(
        .badUsage, "\(sizes)\(others) take \(Self.spell(taken))", remedy: "leave one hold empty, or leave --length out")
    }
    let clips = free.filter { slides[$0].clip?.isAnimation == false }
    let pictureCount = Double(free.count - clips.count)
    let wanted = clips.map { holds[$0] }.reduce(0, +)
    var hold = 0.0
    if pictureCount > 0 { hold = max((room - wanted) / pictureCount, min(Self.leastHold, room / Double(free.count))) }
    let granted = max(room - hold * pictureCount, 0)
    warnings += Self.warnings(ofClipsCutBy: wanted - granted)
    for index in Set(free).subtracting(clips) { holds[index] = hold }
    share(granted, among: clips)
  }

  /// In proportion to their lengths, but a short clip is not cut to less than a transition for the sake of a long one.
  private mutating func share(_ seconds: Double, among clips: [Int]) {
    var left = seconds
    var wanted = clips.map { holds[$0] }.reduce(0, +)
    for (done, index) in clips.sorted(by: { holds[$0] < holds[$1] }).enumerated() {
      let even = left / Double(clips.count - done)
      let proportional = wanted > 0 ? min(left * holds[index] / wanted, left) : even
      wanted -= holds[index]
      holds[index] = max(proportional, min(duration, holds[index], even))
      left -= holds[index]
    }
  }

  /// None when `--length` leaves the clips whole.
  static func warnings(ofClipsCutBy seconds: Double) -> [Diagnostic] {
    guard Slideshow.tidy(seconds) > 0 else { return [] }
    return [.warning(.inputNotFullyUsed, "the clips are cut by \(spell(seconds)) in all to fit --length")]
  }

  static func spell(_ seconds: Double) -> String { JSON.format(Slideshow.tidy(seconds, steps: 100)) + " s" }
}
