import FlipEngine
import FlipScene
import Glibc
import Testing

@Suite struct BudgetTests {
  private static func plan(_ path: String) throws -> RenderPlan {
    let job = Job(size: [640, 360]) { job in
      job.duration = path.hasSuffix("jpg") ? 0 : 4
      job.output = Output(path: path)
    }
    return try RenderPlan(job, limits: Limits())
  }

  /// A made-up encoder, whose bytes fall with each setting at another pace than the search expects.
  private static func bytes(_ plan: RenderPlan, pace: Double) -> Int {
    let quality = exp(pace * 0.02 * Double(plan.quality - 100 - (plan.lossy ?? 30)))
    let amount = pow(Double(plan.width * plan.height), 0.6 + pace / 5) * pow(Double(plan.frames.count), pace / 2)
    return 200 + Int(300 * quality * amount)
  }

  /// The best attempt, or nil, and then the last one.
  private static func search(_ plan: RenderPlan, budget: Int, bytes: (RenderPlan) -> Int) -> (RenderPlan?, RenderPlan) {
    var search = BudgetSearch(plan, budget: budget)
    var attempt = plan
    var best: RenderPlan?
    while true {
      if search.isBestSoFar(bytes: bytes(attempt)) { best = attempt }
      guard let next = search.next(after: bytes(attempt)) else { return (best, attempt) }
      attempt = plan.reduced(to: next)
    }
  }

  @Test(arguments: ["a.gif", "a.webp", "a.jpg", "a.mp4"], [0.3, 1, 2])
  func aFileThatShrinksUsesMostOfItsBudget(path: String, pace: Double) throws {
    let plan = try Self.plan(path)
    let whole = Self.bytes(plan, pace: pace)
    let least = Self.bytes(Self.search(plan, budget: 1) { Self.bytes($0, pace: pace) }.1, pace: pace)
    for step in 0..<30 {
      let budget = Int(Double(least) * pow(Double(whole) / Double(least), Double(step) / 30))
      let best = try #require(Self.search(plan, budget: budget) { Self.bytes($0, pace: pace) }.0)
      #expect((budget * 7 / 10...budget).contains(Self.bytes(best, pace: pace)))
    }
  }

  @Test func qualityGoesFirstThenFramesThenSize() throws {
    let plan = try Self.plan("a.webp")
    let whole = Self.bytes(plan, pace: 1)
    let chosen = try [1, 0.6, 0.28, 0.05].map { share in
      try #require(Self.search(plan, budget: Int(Double(whole) * share)) { Self.bytes($0, pace: 1) }.0)
    }
    #expect(chosen.map { $0.quality < plan.quality } == [false, true, true, true])
    #expect(chosen.map { $0.frames.count < plan.frames.count } == [false, false, true, true])
    #expect(chosen.map { $0.width < plan.width } == [false, false, false, true])
  }

  @Test func aGIFGivesUpFramesAndSizeBeforeItsColours() throws {
    let plan = try Self.plan("a.gif")
    let whole = Self.bytes(plan, pace: 1)
    let chosen = try [0.97, 0.3, 0.12, 0.004].map { share in
      try #require(Self.search(plan, budget: Int(Double(whole) * share)) { Self.bytes($0, pace: 1) }.0)
    }
    #expect(chosen.allSatisfy { $0.frames.count < plan.frames.count })
    #expect(chosen.map { $0.width < plan.width } == [false, true, true, true])
    #expect(chosen.map { $0.lossy != plan.lossy } == [false, false, false, true])
    #expect(chosen.dropLast().allSatisfy { $0.quality == plan.quality })
  }

  @Test func aGIFOfFewColoursKeepsItsSizeLongest() throws {
    let plan = try Self.plan("a.gif")
    let whole = Self.bytes(plan, pace: 1)
    let chosen = try [0.7, 0.22, 0.05].map { share in
      var search = BudgetSearch(plan, budget: Int(Double(whole) * share), lowestFaithfulQuality: 20)
      var attempt = plan
      while let next = search.next(after: Self.bytes(attempt, pace: 1)) { attempt = plan.reduced(to: next) }
      try #require(attempt.quality < plan.quality)
      return attempt
    }
    #expect(chosen.map { $0.frames.count < plan.frames.count } == [false, true, true])
    #expect(chosen.map { $0.width < plan.width } == [false, false, true])
  }

  @Test func aLeapInBytesIsBridgedBySize() throws {
    let plan = try Self.plan("a.webp")
    func bytes(_ attempt: RenderPlan) -> Int {
      attempt.width * attempt.height * (attempt.quality == plan.quality ? 10 : 1)
    }
    let budget = bytes(plan) / 2
    let best = try #require(Self.search(plan, budget: budget, bytes: bytes).0)
    #expect((budget * 7 / 10...budget).contains(bytes(best)))
  }
}
