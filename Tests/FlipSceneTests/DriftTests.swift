import FlipScene
import Testing

/// Whether four seconds of these layers drift, on a 400×300 canvas. Every image is 800×600 pixels.
private func drifts(_ layers: String..., output: String = "") throws -> Bool {
  let parts = #""size": [400, 300], "duration": 4, "output": {\#(output) "path": "a.mp4"}"#
  let job = try job(#"{\#(parts), "layers": [\#(layers.joined(separator: ","))]}"#)
  let plan = try RenderPlan(job, limits: Limits(), fileLayout: .oneFile)
  return job.drifts(in: plan.frames, imageSizes: job.assets.map { _ in [800, 600] })
}

private let zoom = #"{"duration": 4, "easing": "linear", "to": {"crop": [0.05, 0.05, 0.9, 0.9]}}"#
private let pan = #"{"size": [400, 300], "image": "a.jpg", "animations": [\#(zoom)]}"#
private let ground = #"{"size": [400, 300], "image": "a.jpg"}"#

private func growing(_ size: String) -> String {
  #"{"size": \#(size), "image": "b.jpg", "animations": [{"duration": 4, "easing": "linear", "from": {"scale": 0.95}}]}"#
}

private func changing(by transition: String, seconds: Double) -> String {
  let face = #"{"image": "b.jpg", "animations": [\#(zoom)]}"#
  let change = #"{"transition": "\#(transition)", "start": 0.5, "duration": \#(seconds), "face": \#(face)}"#
  return #"{"size": [400, 300], "image": "a.jpg", "animations": [\#(zoom), \#(change)]}"#
}

@Suite struct DriftTests {
  @Test func aPanDriftsUnderACaptionAndALogo() throws {
    #expect(try drifts(pan))
    #expect(try drifts(pan, #"{"frame": [0, 240, 400, 60], "background": "black", "text": "Hills"}"#))
    #expect(try drifts(pan, #"{"frame": [0, 0, 60, 60], "image": "logo.png"}"#))
  }

  @Test func aPictureDriftsOverABlurredFillButNotOverASharpOne() throws {
    let fill = #"{"size": [400, 300], "image": "a.jpg", "filter": {"blur": 12}}"#
    #expect(try drifts(fill, growing("[200, 300]")))
    #expect(try !drifts(ground, growing("[200, 300]")))
    #expect(try !drifts(fill, growing("[80, 80]")))
  }

  @Test func onlyADissolveMayFillMostOfTheTime() throws {
    #expect(try drifts(changing(by: "crossDissolve", seconds: 3)))
    for transition in ["pushFromLeft", "cubeFromRight", "flipFromTop", "curlUp"] {
      #expect(try drifts(changing(by: transition, seconds: 0.8)))
      #expect(try !drifts(changing(by: transition, seconds: 3)))
    }
  }

  @Test func whatStandsStillOrMovesFastDoesNotDrift() throws {
    let flips = #"{"transition": "flipFromRight", "duration": 4}"#
    let card = #"{"size": [240, 280], "background": "red", "back": {"background": "blue"}, "animations": [\#(flips)]}"#
    let spin = #"{"size": [600, 600], "image": "a.jpg", "animations": [{"duration": 4, "to": {"rotateZ": 720}}]}"#
    #expect(try !drifts(ground))
    #expect(try !drifts(ground, card))
    #expect(try !drifts(spin))
    #expect(
      try !drifts(
        pan,
        #"{"text": "Credits", "animations": [{"duration": 4, "easing": "linear", "to": {"translate": [0, -150]}}]}"#))
    #expect(try !drifts(pan, #"{"size": [400, 300], "background": "white"}"#))
  }

  @Test func aClipOrAFewFramesDoNotDrift() throws {
    #expect(try !drifts(pan, #"{"size": [40, 30], "video": "a.mov"}"#))
    #expect(try !drifts(pan, output: #""frames": [0, 9],"#))
  }
}
