import FlipBatch
import FlipEngine
import FlipJSON
import FlipScene
import FlipWire
import Testing

@testable import FlipPresets
@testable import flipd

extension Fuzz {
  /// The options come from the commands' own lists. No command is run, so nothing is read, written or started.
  @Test func flags() throws {
    let commands = Flipd.commands.filter { !$0.options.isEmpty } + [.flip, .pan, .flip, .pan]
    try Campaign.run("commands") { campaign in
      let command = campaign.dice.pick(commands)
      let words = campaign.dice.words(for: command)
      try campaign.note(JSON.array(([command.name] + words).map(JSON.string)).bytes)
      do {
        try Self.exercise(Arguments(words[...], for: command), of: command, in: campaign)
        return true
      } catch let problem as Problem where problem.first.code == .badUsage {
        try promise(!problem.detail.isEmpty, "a refusal says why")
        return false
      }
    }
  }

  private static func exercise(_ arguments: Arguments, of command: Command, in campaign: Campaign) throws {
    for option in command.options {
      if let seconds = try? arguments.seconds(option) { try promise(seconds.isFinite, "a time is finite") }
      guard let shard = arguments[option].flatMap(Shard.init) else { continue }
      try promise(shard.share(of: 5).allSatisfy((0..<5).contains), "a shard has only rows that exist")
    }
    let limits = try arguments.limits()
    try promise(Limits.Name.allCases.allSatisfy { limits.count($0) >= 0 }, "no limit is negative")
    if arguments.has(.workers) { try promise(try arguments.workerCount() > 0, "there is a worker") }
    let flags = try arguments.jobFlags()
    var request = try ShowRequest(arguments)
    try request.readDirection(arguments)
    var show = request.show
    show.slides = (0..<campaign.dice.roll(1...3)).map { campaign.dice.slide(at: "\($0).png") }
    let job = try (command.name == "pan" ? show.pan() : show.flip()).job
    let asked = flags.applied(to: JobRequest(preset: job, base: "/"))
    guard let (filled, _) = try? asked.fill(limits: limits), filled.mistakes.isEmpty else { return }
    _ = try campaign.exercise(filled.document, limits: limits)
  }
}

extension Dice {
  fileprivate mutating func slide(at path: String) -> Slideshow.Slide {
    let sides: [Double] = [1, 3, 4000, 10_000_000]
    let times = [0, 0.04, 7, 1e9]
    var slide = Slideshow.Slide(path: path, facts: SlideFacts(size: [pick(sides), pick(sides)]))
    if chance(0.5) { slide.facts.subject = [pick([0, 0.5, 1]), pick([0, 0.5, 1])] }
    if chance(0.2) {
      slide.facts.clip = SlideFacts.Clip(seconds: pick(times), hasSound: true, isAnimation: chance(0.5))
    }
    if chance(0.2) { slide.caption = pick(["a", "{{a}}", String(repeating: "long ", count: 500)]) }
    if chance(0.2) { slide.hold = pick(times) }
    if chance(0.3) {
      slide.facts.faces = [
        .init(origin: [pick([-0.1, 0.4, 0.99]), pick([0, 0.5])], size: [pick([1e-9, 0.1, 1]), 0.1])
      ]
    }
    if chance(0.3) {
      slide.direction.stops = try? Stop.list(
        pick(["still", "whole", "faces > left", "0% 100% 1000x > top 1x > whole"]))
    }
    if chance(0.1) { slide.direction.rate = pick([0.01, 100]) }
    return slide
  }

  fileprivate mutating func words(for command: Command) -> [String] {
    var words = Array(repeating: "a.png", count: command.operandCount.lowerBound)
    for _ in 0..<roll(1...4) {
      let option = pick(command.options)
      let spelling = pick(option.spellings)
      if option.value == nil {
        words.append(spelling)
      } else {
        let value = value(for: option)
        words += chance(0.5) ? [spelling, value] : ["\(spelling)=\(value)"]
      }
    }
    if chance(0.2) {
      let index = roll(0...words.count - 1)
      words[index] = String(decoding: damage(Array(words[index].utf8)), as: UTF8.self)
    }
    return words
  }

  /// Follows the shape that the option's help shows, such as `WxH` or `A-B`.
  private mutating func value(for option: Option) -> String {
    if option.takesPath { return pick(Extremes.paths) }
    if !option.choices.isEmpty {
      let choice = pick(option.choices)
      return choice.hasSuffix("=") ? choice + numeral() + pick(["", "", "k", "TiB", "d"]) : choice
    }
    if let joint = option.value?.first(where: "x-/,".contains) { return numeral() + String(joint) + numeral() }
    return chance(0.1) ? pick(Extremes.colors) : numeral() + pick(["", "", "", "ms", "d"])
  }

  private mutating func numeral() -> String {
    pick(chance(0.6) ? ["0", "1", "1000", "1000000000"] : Extremes.numerals)
  }
}
