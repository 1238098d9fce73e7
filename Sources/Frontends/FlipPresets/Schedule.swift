import FlipJSON
import FlipProtocol

/// One appearance of a slide, on the clock of the face that shows it.
struct SlideAppearance {
  /// The first slide, as the show begins.
  static let opening = SlideAppearance(index: 0)

  let index: Int
  /// When a clip begins to play.
  var start = 0.0
  /// False when the show ends before that.
  var plays = true
}

/// When each slide of a show comes and goes.
struct Schedule {
  /// `--length` cuts clips rather than hold a picture for less than this.
  private static let leastHold = 1.0
  /// Time that is left over counts in so many steps a second, so that a sum of many thirds leaves none.
  private static let roomSteps = 1e8

  /// How long one transition takes.
  let duration: Double
  /// For each slide: the time between the transitions before and after it, and when the one after it starts.
  private(set) var holds: [Double] = []
  private(set) var transitionStarts: [Double] = []
  /// How long the whole show lasts.
  private(set) var seconds = 0.0
  private(set) var warnings: [Diagnostic] = []
  private let slides: [Slideshow.Slide]

  /// `hold` is for a picture that has none of its own. Throws when the show's length is too short for its slides.
  init(of show: Slideshow, usualDuration: Double, hold: Double) throws {
    duration = try show.duration ?? Self.duration(atMost: usualDuration, fitting: show)
    slides = show.slides
    holds = slides.indices.map { slides[$0].hold ?? naturalHold(of: $0, standard: hold) }
    if let length = show.length { try fitHolds(to: length) }
    // Only the differences from the usual hold are added up, so that rounding does not pile up in an even show.
    var extra = 0.0
    for index in slides.indices {
      extra += holds[index] - hold
      transitionStarts.append(max(Slideshow.tidy(Double(index) * (hold + duration) + hold + extra), 0))
    }
    seconds = show.length ?? max(Double(slides.count) * (hold + duration) + extra, 0)
  }

  /// A transition takes no longer than a slide rests, so a short length shortens both alike.
  private static func duration(atMost usual: Double, fitting show: Slideshow) throws -> Double {
    guard let length = show.length else { return usual }
    let given = show.slides.compactMap(\.hold)
    let freeCount = show.slides.count - given.count
    let share = Slideshow.tidy(length - given.reduce(0, +)) / Double(show.slides.count + freeCount)
    // A slide has two shares, its hold and a transition, and needs a frame in them.
    guard share >= min(freeCount > 0 ? 1 / show.frameRate / 2 : 0, usual) else {
      let others = given.isEmpty ? "" : " and the holds of the captions' table"
      throw Problem(
        .badUsage,
        "--length is \(spell(length)), which is too short for \(show.slides.count) slides\(others)",
        remedy: "give a longer one")
    }
    return min(share, usual)
  }

  /// The slide that comes in after this one. When that is the first again, a clip waits at its first frame.
  func cue(after previous: Int) -> SlideAppearance {
    let index = (previous + 1) % slides.count
    guard index > 0 else { return SlideAppearance(index: 0, start: duration, plays: false) }
    let spare = max((slides[index].facts.clip?.seconds ?? 0) - holds[index], 0)
    return SlideAppearance(index: index, start: Slideshow.tidy(duration - min(spare, duration) / 2))
  }

  /// A clip plays from the middle of one transition to the middle of the next, which is while it shows most. A short
  /// one plays between them, and a short animation repeats.
  private func naturalHold(of index: Int, standard: Double) -> Double {
    guard let clip = slides[index].facts.clip else { return standard }
    let overlap = index == 0 ? duration / 2 : duration
    return max(clip.seconds - overlap, clip.isAnimation ? standard : min(clip.seconds, standard))
  }

  /// Pictures and animations share what the transitions, the table's holds and the clips leave.
  private mutating func fitHolds(to length: Double) throws {
    let free = slides.indices.filter { slides[$0].hold == nil }
    let taken = Double(slides.count) * duration + slides.compactMap(\.hold).reduce(0, +)
    let room = Slideshow.tidy(length - taken, steps: Self.roomSteps)
    let sizes = "--length is \(Self.spell(length)), but the \(slides.count) transitions"
    let others = free.count < slides.count ? " and the holds of the captions' table" : ""
    guard room >= 0 else {
      throw Problem(
        .badUsage, "\(sizes)\(others) take \(Self.spell(taken))", remedy: "give a longer one, or a shorter --duration")
    }
    guard room == 0 || !free.isEmpty else {
      throw Problem(
        .badUsage, "\(sizes)\(others) take \(Self.spell(taken))", remedy: "leave one hold empty, or leave --length out")
    }
    let clips = free.filter { slides[$0].facts.clip?.isAnimation == false }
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

  private static func spell(_ seconds: Double) -> String { JSON.format(Slideshow.tidy(seconds, steps: 100)) + " s" }
}
