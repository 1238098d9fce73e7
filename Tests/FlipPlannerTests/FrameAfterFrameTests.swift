import Testing

@testable import FlipPlanner

/// What a plan leaves out because of the frames before.
struct FrameAfterFrameTests {
  private static let pan = #"""
    {"size": [1280, 200], "image": "back.png", "animations": [
      {"duration": 1, "from": {"crop": [0, 0, 0.8, 0.8]}, "to": {"crop": [0.2, 0.2, 0.7, 0.7]}}]}
    """#

  private static func dot(movingBy distance: Int) -> String {
    #"""
    {"frame": [10, 10, 100, 100], "background": "red",
     "animations": [{"duration": 1, "easing": "linear", "to": {"translate": [\#(distance), 0]}}]}
    """#
  }

  @Test func aFrameThatHasNotChangedHasNoPlan() throws {
    let studio = try Studio(layers: Self.dot(movingBy: 40))
    #expect(try studio.next(at: 1)?.pixelsReadBack == 320 * 240)
    #expect(try studio.next(at: 2) == nil)
  }

  @Test func onlyWhatMovedIsPaintedAndRead() throws {
    let studio = try Studio(layers: Self.dot(movingBy: 40))
    _ = try studio.next(at: 0)
    let plan = try #require(try studio.next(at: 0.5))
    #expect(plan.changed == PixelRect(left: 10, top: 10, right: 130, bottom: 110))
    #expect(plan.pixelsReadBack == 120 * 100)
  }

  @Test func aTurnedCardLeavesTheCornersOfItsBoundsAlone() throws {
    let card = #"{"size": [600, 600], "background": "red", "rotateZ": 45, "animations": [{"to": {"opacity": 0}}]}"#
    let studio = try Studio(size: [1000, 1000], layers: card)
    _ = try studio.next(at: 0)
    let plan = try #require(try studio.next(at: 0.1))
    #expect((600 * 600..<plan.changed.pixelCount * 2 / 3).contains(plan.pixelsReadBack))
  }

  @Test func aStillBackdropIsPaintedOnceAndThenCopied() throws {
    let photo = #"{"size": [320, 240], "image": "back.png"}"#
    let studio = try Studio(layers: photo + "," + Self.dot(movingBy: 10))
    let plans = try (0...10).compactMap { try studio.next(at: Double($0) / 10) }
    #expect(plans.count == 11)
    #expect(plans.prefix(2).allSatisfy { $0.pixels(where: \.readsPicture) > 0 })
    #expect(plans.suffix(5).allSatisfy { $0.textures.isEmpty && $0.targets.first?.kind == .backdrop })
  }

  @Test func aPanIsPaintedAndReadRowByRowInBands() throws {
    let plan = try Studio(size: [1280, 200], layers: Self.pan).alone(at: 0.5)
    #expect(plan.targets.map(\.corner.y) == [0, 64, 128, 192])
    #expect(plan.targets.allSatisfy { $0.kind == .frame && $0.size == [1280, 64] })
    // Each row of tiles is read before the next is painted, since they share one framebuffer.
    #expect(plan.steps.map(\.target.index) == [0, 0, 1, 1, 2, 2, 3, 3])
    #expect(plan.passes.map(\.bands.count) == [4, 4, 4, 1])
    #expect(plan.passes.allSatisfy { $0.isUpright && $0.rectangles.allSatisfy { $0.area.width == 1280 } })
    #expect(plan.pixelsReadBack == 1280 * 200)
  }

  @Test func aRowOfTilesThatHasNotChangedIsLeftOut() throws {
    let studio = try Studio(
      size: [1280, 200], layers: Self.pan + "," + Self.dot(movingBy: 40).replacing(": 1,", with: ": 9,"))
    _ = try studio.next(at: 2)
    #expect(try studio.next(at: 3)?.targets.map(\.corner.y) == [0, 64])
  }

  @Test func aWholeFrameNeverBuildsOnOnePaintedRowByRow() throws {
    let spinner = #"{"size": [20, 20], "background": "red", "animations": [{"start": 2, "to": {"rotateZ": 30}}]}"#
    let studio = try Studio(size: [1280, 200], layers: Self.pan + "," + spinner)
    #expect(try studio.next(at: 1.5)?.targets.count == 4)
    let plan = try #require(try studio.next(at: 2.1))
    #expect(plan.targets.map(\.size) == [[1280, 200]])
    #expect(plan.pixelsReadBack == 1280 * 200)
  }
}
