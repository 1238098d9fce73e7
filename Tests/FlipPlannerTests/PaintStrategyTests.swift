import Testing

@testable import FlipPlanner

/// Which strategy paints what.
struct PaintStrategyTests {
  @Test func aPictureAtRestIsCopied() throws {
    let plan = try Studio(size: [700, 900], layers: #"{"image": "back.png"}"#).alone()
    let copies = plan.passes.filter(\.readsPicture)
    #expect(copies.allSatisfy { $0.isUpright && $0.blend == .replace && $0.inputs.allSatisfy(\.isNearest) })
    #expect(plan.pixels(where: \.readsPicture) == 600 * 840)
    // Nothing is painted under it.
    #expect(plan.pixels { _ in true } == 700 * 900)
  }

  @Test func aClipAtRestNeedsNoTextureUnlessSomethingLiesOverIt() throws {
    let plan = try Studio(size: [700, 900], layers: #"{"video": "a.mp4"}"#).alone()
    #expect(plan.textures.isEmpty)
    #expect(plan.directCopies.map(\.shift) == [[-50, -30]])
    #expect(plan.directCopies.flatMap(\.runs).reduce(0) { $0 + $1.pixelCount } == 600 * 840)
    let captioned = try Studio(size: [700, 900], layers: #"{"video": "a.mp4", "text": "Ace"}"#).alone()
    #expect(captioned.directCopies.isEmpty)
  }

  @Test(
    arguments: [#""image": "back.png""#, #""image": "logo.svg""#, #""image": "huge.jpg""#, #""text": "Ace""#],
    ["rotateX", "rotateY"])
  func whateverTurnsAboutOneAxisIsDrawnAsScanlines(face: String, axis: String) throws {
    let plan = try Studio(size: [800, 800], layers: #"{"size": [500, 600], \#(face), "\#(axis)": 40}"#).alone()
    let sampled = plan.passes.filter(\.readsPicture)
    #expect(plan.pixels(where: \.readsPicture) > 200_000)
    #expect(sampled.allSatisfy { $0.isUpright && plan[$0.target].kind == .scratch })
  }

  @Test func aHugeCardTakesScanlinesFromSeveralTilesInSmallTargets() throws {
    let card = #"{"size": [6000, 4000], "image": "huge.jpg", "rotateY": 10}"#
    let plan = try Studio(size: [6400, 4400], layers: card).alone()
    #expect(plan.passes.filter(\.readsPicture).allSatisfy { $0.isUpright })
    #expect(Set(plan.textures.map(\.spec.corner)).count > 4)
    #expect(plan.targets.filter { $0.kind == .scratch }.allSatisfy { $0.size.x * $0.size.y < 1 << 20 })
    let places = plan.passes.filter(\.readsPicture).flatMap(\.rectangles).flatMap { [$0.atTopLeft, $0.atBottomRight] }
    #expect(places.allSatisfy { (0...1).contains($0.x) && (-0.01...1.01).contains($0.y) })
  }

  @Test func aTiltedCardIsAMosaicWithLittleOffTheLinearRasterizer() throws {
    let card = #"{"image": "back.png", "perspective": 2000, "rotateY": 30, "rotateZ": 8}"#
    let plan = try Studio(size: [1000, 1000], layers: card).alone()
    #expect(plan.targets.map(\.kind) == [.frame])
    #expect(plan.pixels { !$0.isLinear } * 15 < plan.pixels { $0.isLinear && $0.readsPicture })
  }

  @Test func aTransitionsFacesAreTargetsThatItsShaderReads() throws {
    let card = #"""
      {"size": [100, 100], "background": "red",
       "animations": [{"transition": {"shader": "wipe.glsl"}, "duration": 1, "face": {"background": "blue"}}]}
      """#
    let plan = try Studio(layers: card).alone(at: 0.5)
    let mixing = try #require(plan.passes.first { $0.program.shader.origin == .user })
    #expect(mixing.program.description == "wipe.glsl")
    #expect(mixing.inputs.map(\.sampler) == ["flipd_from", "flipd_to"])
    #expect(plan.targets.map(\.kind) == [.frame, .scratch, .scratch, .scratch])
  }
}
