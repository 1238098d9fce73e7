import Testing

@testable import FlipScene

struct InspectingTests {
  private static let drag = #""drag": [[0, 0], [1, 1]]"#

  private func job(layers: String) throws -> Job {
    try Job(parsing: Array(#"{"size": [400, 200], "layers": [\#(layers)]}"#.utf8))
  }

  @Test func spansAreOnTheJobsClock() throws {
    let spans = try job(
      layers: """
        {"id": "card", "mask": {"animations": [{"start": 7, "duration": 1, "repeat": 2, "to": {"scale": 2}}]},
         "animations": [
          {"duration": 1, "to": {"opacity": 0.5}},
          {"start": "then", "delay": 1, "duration": 1, "transition": "crossDissolve",
           "face": {"layers": [{"animations": [{"start": 0.5, "duration": 1, "to": {"scale": 2}}]}]}}]}
        """
    ).animationSpans
    #expect(spans.map { [$0.start, $0.end] } == [[0, 1], [2, 3], [2.5, 3.5], [7, 9]])
    #expect(spans[2].pointer == "/layers/0/animations/1/face/layers/0/animations/0")
    #expect(spans[3].layer == "/layers/0/mask")
  }

  @Test(arguments: [
    (#""to": {"rotateY": 180}"#, Face.Axis.x), (#""to": {"rotateX": 180}"#, .y), (#""transition": "curlUp""#, .y),
    (#""transition": "pushFromLeft""#, .x), (#""transition": "cubeFromTop""#, .y), (#""to": {"opacity": 0}"#, .x),
    (#""to": {"translate": [5, -90]}"#, .y), (#""from": {"position": [300, 0]}, "to": {"position": [300, 90]}"#, .y),
  ])
  func aDragRunsAlongWhatItMoves(keys: String, axis: Face.Axis) throws {
    let spans = try job(layers: #"{"back": {}, "animations": [{\#(Self.drag), \#(keys)}]}"#).animationSpans
    #expect(spans.map(\.dragAxis) == [axis])
  }

  @Test func aLayerWithOnePlaceToGoIsDraggedTowardIt() throws {
    let layer = #"{"position": [300, 10], "animations": [{\#(Self.drag), "to": {"position": [300, 150]}}]}"#
    #expect(try job(layers: layer).animationSpans.map(\.dragAxis) == [.y])
  }

  @Test func aSlowGesturePutsOffOnlyWhatWasToFollowIt() throws {
    let job = try job(
      layers: """
        {"back": {}, "animations": [
          {"start": 1, \(Self.drag), "duration": 1, "transition": "flipFromLeft"},
          {"start": "then", "transition": "flipFromLeft"},
          {"start": 1.5, "to": {"scale": 2}}]}
        """)
    var slow = try #require(job.performing(Gesture(animation: "/layers/0/animations/0", samples: [[0, 0], [60, 1]])))
    // Transitions that overlapped would be refused.
    slow.duration = 70
    try slow.validate()
    let spans = slow.animationSpans
    #expect([spans[0].start, spans[0].end, spans[2].start] == [1, 62, 1.5])
    #expect(spans[1].start > 3600)
    #expect(job.performing(Gesture(animation: "/layers/0/animations/1", samples: [[0, 0], [1, 1]])) == nil)
    #expect(job.performing(Gesture(animation: "/layers/0/animations/0", samples: [[1, 0], [0, 1]])) == nil)
    #expect(job.performing(Gesture(animation: "/layers/0/animations/0", samples: [])) == nil)
  }

  @Test(arguments: [
    (#""transition": "flipFromRight""#, -1), (#""transition": "pushFromTop""#, 1), (#""transition": "curlUp""#, -1),
    (#""to": {"rotateY": 180}"#, 1), (#""from": {"rotateY": 90}"#, -1), (#""to": {"rotateX": 180}"#, -1),
    (#""to": {"view": {"center": [0.9, 0.5]}}"#, -1),
    (#""transition": "crossDissolve""#, 0), (#""to": {"position": [9, 0]}"#, 0),
  ])
  func aFingerGoesWithWhatItHolds(keys: String, direction: Int) throws {
    let job = try job(layers: #"{"animations": [{"drag": [[0, 0], [1, 1]], \#(keys)}]}"#)
    #expect(job.animationSpans[0].dragDirection == direction)
  }
}
