import FlipJSON

/// Moves a copy that `each` has made to a later time. What is no number is left for the job's reader to report.
extension JSON {
  /// Whether this animation starts when the one before it ends.
  var followsPrevious: Bool {
    if let start = self["start"], !start.isNull { return start.text == Animation.then }
    return self["hold"] != nil && ["from", "to", "keyframes", "transition"].allSatisfy { self[$0] == nil }
  }

  /// This animation, so many seconds later. Its incoming face counts from its start, and so moves with it.
  func delayingAnimation(by seconds: Double) -> JSON { adding(seconds, to: "delay") }

  /// This layer or face, with all that is in it so many seconds later.
  func delayingLayer(by seconds: Double) -> JSON {
    var layer = self
    if let sublayers = self["layers"]?.items {
      layer["layers"]?.value = .array(sublayers.map { $0.delayingLayer(by: seconds) })
    }
    for key in ["back", "mask"] where self[key]?.members != nil { layer[key] = self[key]?.delayingLayer(by: seconds) }
    if let animations = self["animations"]?.items {
      // One that follows another moves with that one.
      let moved = animations.enumerated().map { index, animation in
        index > 0 && animation.followsPrevious ? animation : animation.delayingAnimation(by: seconds)
      }
      layer["animations"]?.value = .array(moved)
    }
    if let reveal = self["text"]?["reveal"], reveal.members != nil {
      layer["text"]?["reveal"] = reveal.adding(seconds, to: "delay")
    }
    if let video = self["video"] {
      let object = video.text == nil ? video : JSON(.object([Member("path", video)]), line: video.line)
      layer["video"] = object.adding(seconds, to: "start")
    }
    return layer
  }

  private func adding(_ seconds: Double, to key: String) -> JSON {
    let written = self[key] ?? .null
    guard let before = written.isNull ? 0 : written.double else { return self }
    var object = self
    object[key] = JSON(.number(before + seconds), line: line)
    return object
  }
}
