import Testing

@testable import FlipPlanner

/// What effects cost, as far as their plans show it.
struct EffectPlanTests {
  private func blurs(_ plan: FramePlan) -> [Pass] { plan.passes.filter { $0.program.shader.name.hasPrefix("blur") } }

  private static func dot(from x: Int, by distance: Int) -> String {
    #"""
    {"frame": [\#(x), 10, 20, 20], "background": "red",
     "animations": [{"duration": 1, "easing": "linear", "to": {"translate": [\#(distance), 0]}}]}
    """#
  }

  @Test func aWiderBlurTakesFewerPixels() throws {
    let pixels = try [2, 8, 40, 10_000].map { deviation in
      let card = #"{"size": [600, 400], "image": "back.png", "filter": {"blur": \#(deviation)}}"#
      return blurs(try Studio(size: [800, 600], layers: card).alone()).reduce(0) { $0 + $1.pixelCount }
    }
    #expect(pixels.last ?? 0 > 0)
    #expect(pixels == pixels.sorted(by: >))
  }

  @Test(arguments: [#""filter": {"blur": 9, "opaque": true}"#, #""backdropBlur": 9"#])
  func aStillBlurUnderWhatMovesIsBlurredOnce(effect: String) throws {
    let blurred = #"{"size": [320, 240], "image": "back.png", \#(effect)}"#
    let studio = try Studio(layers: blurred + "," + Self.dot(from: 0, by: 300))
    let plans = try (0...5).compactMap { try studio.next(at: Double($0) / 5) }
    #expect(plans.map { !blurs($0).isEmpty } == [true, false, false, false, false, false])
  }

  @Test func aPanOverAStillBlurIsPaintedRowByRow() throws {
    let layers = #"""
      {"size": [1400, 128], "image": "back.png", "filter": {"blur": 9, "opaque": true}},
      {"size": [1200, 128], "image": "back.png", "animations": [{"duration": 1, "to": {"crop": [0, 0, 0.5, 0.5]}}]}
      """#
    let studio = try Studio(size: [1400, 128], layers: layers)
    let plans = try [0.2, 0.4].compactMap(studio.next)
    #expect(plans.map { !blurs($0).isEmpty } == [true, false])
    #expect(plans.last?.targets.map(\.kind) == [.backdrop, .frame, .frame])
  }

  @Test func whatMovesUnderAFrostedPanelDamagesAllOfIt() throws {
    let panel = #"{"frame": [0, 0, 200, 150], "backdropBlur": 5}"#
    let studio = try Studio(layers: Self.dot(from: 0, by: 10) + "," + panel)
    _ = try studio.next(at: 0)
    #expect(try studio.next(at: 1)?.changed == PixelRect(size: [200, 150]))
  }

  @Test func aSlabAtRestHasThePlanOfAThinCard() throws {
    let card = #"{"size": [100, 140], "image": "back.png", "cornerRadius": 9"#
    let thick = try Studio(layers: card + #", "thickness": 8, "gloss": 1}"#).alone()
    #expect(thick.description == (try Studio(layers: card + "}").alone().description))
  }

  @Test(arguments: [(30, 4), (300, 11), (3000, 32)])
  func motionBlurTakesASampleForEachPixelOfTravel(speed: Int, samples: Int) throws {
    let job = #"{"size": [4000, 40], "fps": 29, "motionBlur": 360, "layers": [\#(Self.dot(from: 0, by: speed))]}"#
    let plan = try Studio(job).alone(at: 0.5)
    let added = plan.passes.filter { $0.program is SumProgram }
    #expect(plan.instantCount == samples)
    #expect(added.allSatisfy { $0.pixelCount <= 20 * (23 + speed / 29) })
  }

  @Test func aShadowOnTheTableAsksMotionBlurForNoMoreSamples() throws {
    let samples = try ["", #""shadow": {"plane": "parent", "radius": 8},"#].map { shadow in
      let card =
        #"{"size": [90, 120], "image": "back.png", \#(shadow) "animations": [{"duration": 1, "to": {"rotateY": 60}}]}"#
      let plan = try Studio(#"{"size": [320, 240], "motionBlur": 180, "layers": [\#(card)]}"#).alone(at: 0.5)
      return plan.instantCount
    }
    #expect(samples[0] < Tuning.motionSamples.upperBound && samples[1] == samples[0])
  }

  @Test func motionBlurPaintsAStillGroundOnceAndASoftShadowSeldom() throws {
    let turn = #"{"duration": 0.4, "easing": "linear", "to": {"rotateY": 180}}"#
    let card =
      #"{"size": [200, 200], "image": "back.png", "shadow": {"plane": "parent", "radius": 12}, "animations": [\#(turn)]}"#
    let job =
      #"{"size": [320, 240], "motionBlur": 180, "layers": [{"size": [320, 240], "image": "hills.png"}, \#(card)]}"#
    let plan = try Studio(job).alone(at: 0.1)
    let ofGround = plan.passes.filter { pass in
      pass.inputs.contains {
        if case .picture(let texture) = $0.texture { texture.picture.key.contains("hills") } else { false }
      }
    }
    #expect(!ofGround.isEmpty && ofGround.allSatisfy { plan[$0.target].kind == .frame })
    let passesInBlur = 2
    #expect((1...plan.instantCount / 2).contains(blurs(plan).count / passesInBlur))
  }

  @Test(arguments: [
    #""blend": "multiply""#, #""blend": "screen""#, #""blend": "overlay""#, #""mask": {"background": "red"}"#,
    #""gradient": {"colors": ["red", "blue"]}"#,
  ])
  func aLookOverAnOpaqueGroundNeedsNoShader(keys: String) throws {
    let layer = #"{"frame": [8, 8, 200, 100], "background": "rgb(255 128 0 / 50%)", \#(keys)}"#
    let plan = try Studio(#"{"size": [320, 240], "background": "teal", "layers": [\#(layer)]}"#).alone()
    #expect(plan.passes.count > 1 && plan.passes.allSatisfy { $0.isLinear && $0.keepsTilesLinear })
  }

  @Test func aShadowsCostFallsEvenlyAsItWidens() throws {
    let pixels = try (2...24).map { deviation in
      let card = #"{"size": [400, 400], "image": "back.png", "shadow": {"plane": "parent", "radius": \#(deviation)}}"#
      return blurs(try Studio(size: [800, 600], layers: card).alone()).reduce(0) { $0 + $1.pixelCount }
    }
    #expect(pixels == pixels.sorted(by: >) && pixels[0] > 5 * pixels[22])
  }

  @Test func motionBlurAddsNothingToAStillFrame() throws {
    let job = #"{"size": [400, 40], "motionBlur": 360, "layers": [\#(Self.dot(from: 0, by: 100))]}"#
    #expect(try Studio(job).alone(at: 2).targets.map(\.kind) == [.frame])
  }

  @Test func aCrowdsPlanTakesLittleForEachCard() throws {
    let cards = (0..<100).map { index in
      #"{"size": [50, 70], "position": [\#(index * 3), 99], "image": "back.png", "rotateY": 40, "rotateZ": \#(index)}"#
    }
    let passes = try Studio(layers: cards.joined(separator: ",")).alone().passes
    let bytes = passes.reduce(0) {
      $0 + MemoryLayout<Pass>.stride + $1.rectangles.capacity * MemoryLayout<Rectangle>.stride
    }
    #expect(bytes < cards.count * 8000)
  }
}

extension FramePlan {
  /// How many instants its motion blur averages.
  fileprivate var instantCount: Int { passes.compactMap { ($0.program as? SumProgram)?.paintings.count }.reduce(0, +) }
}
