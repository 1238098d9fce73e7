import FlipScene
import Glibc
import Testing

@Suite struct ViewTests {
  /// The view of a 400×300 face over an 800×400 image, which is 600×300 at a zoom of 1.
  private func view(_ keys: String, at time: Double = 0) throws -> Face.View {
    let layer = try poseOne(#"{"size": [400, 300], "image": "a.png", \#(keys)}"#, at: time)
    let place = try #require(layer.face?.image?.destination)
    return Face.View(center: ([200, 150] - place.origin) / place.size, zoom: place.size.y / 300)
  }

  private func move(_ from: String, _ to: String, _ more: String = "") -> String {
    #""animations": [{"duration": 1, "easing": "linear", \#(more) "from": {"view": \#(from)}, "to": {"view": \#(to)}}]"#
  }

  @Test func theCentreGivesWayAtTheEdges() throws {
    #expect(try view(#""view": {"center": [0.3, 0.6], "zoom": 4}"#).center ~= [0.3, 0.6])
    #expect(try view(#""view": {"center": [0, 1], "zoom": 2}"#).center ~= [1.0 / 6, 0.75])
    #expect(try view(#""fit": "contain", "view": {"center": [0, 0], "zoom": 1.2}"#).center ~= [0.5 / 1.2, 0.5])
  }

  /// Equation 9 of the paper, as it is printed there.
  @Test(arguments: [(8.0, 8.0), (20, 5), (4, 300)])
  func theSmoothPathIsThePapers(first: Double, last: Double) throws {
    let rho = 2.0.squareRoot()
    let (w0, w1, u1) = (400 / first, 400 / last, hypot(0.3 * 600, 0.1 * 300))
    let b0 = (w1 * w1 - w0 * w0 + pow(rho, 4) * u1 * u1) / (2 * w0 * rho * rho * u1)
    let b1 = (w1 * w1 - w0 * w0 - pow(rho, 4) * u1 * u1) / (2 * w1 * rho * rho * u1)
    let (r0, r1) = (log(-b0 + (b0 * b0 + 1).squareRoot()), log(-b1 + (b1 * b1 + 1).squareRoot()))
    let keys = move(#"{"center": [0.35, 0.45], "zoom": \#(first)}"#, #"{"center": [0.65, 0.55], "zoom": \#(last)}"#)
    for time in stride(from: 0.0, through: 1, by: 0.125) {
      let s = time * (r1 - r0) / rho
      let u = w0 / (rho * rho) * (cosh(r0) * tanh(rho * s + r0) - sinh(r0))
      let w = w0 * cosh(r0) / cosh(rho * s + r0)
      let found = try view(keys, at: time)
      #expect(found.zoom ~= 400 / w)
      #expect(found.center ~= [0.35 + 0.3 * u / u1, 0.45 + 0.1 * u / u1])
    }
  }

  @Test func aLongMoveLevelsOffAtAZoomOfOneWithNoCorner() {
    let geometry = ViewGeometry(face: [400, 300], content: [4000, 300])
    let path = ViewPath(
      from: .init(center: [0.1, 0.5], zoom: 3), to: .init(center: [0.9, 0.5], zoom: 2), .smooth, in: geometry)
    let views = (0...1000).map { path.view(at: Double($0) / 1000) }
    #expect(views[500].zoom ~= 1)
    // Each step looks as long as every other.
    for (before, after) in zip(views, views.dropFirst()) {
      let across = (after.center.x - before.center.x) * 10 * (before.zoom * after.zoom).squareRoot()
      #expect(abs(hypot(across, log(after.zoom / before.zoom) / 2) * 1000 / path.length - 1) < 1e-3)
    }
  }

  @Test func aStraightPathAndAPlainZoomAreGeometric() throws {
    let straight = move(
      #"{"center": [0.4, 0.5], "zoom": 2}"#, #"{"center": [0.6, 0.5], "zoom": 8}"#, #""path": "straight","#)
    #expect(try view(straight, at: 0.5).zoom ~= 4 && view(straight, at: 0.25).center ~= [0.45, 0.5])
    #expect(try view(move("{}", #"{"zoom": 100}"#), at: 0.5).zoom ~= 10)
    #expect(try view(move("{}", #"{"center": [0.500000001, 0.5], "zoom": 100}"#), at: 0.5).zoom ~= 10)
  }

  @Test func anAnimationTakesOverFromWhereTheViewIs() throws {
    let first = #"{"duration": 2, "to": {"view": {"center": [0.9, 0.1], "zoom": 9}}}"#
    let alone = try view(#""animations": [\#(first)]"#, at: 1)
    let joined = try view(#""animations": [\#(first), {"start": 1, "to": {"view": {}}}]"#, at: 1)
    #expect(alone.zoom > 1.2 && alone.zoom ~= joined.zoom && alone.center ~= joined.center)
  }

  @Test func aWildSpringStaysInThePicture() throws {
    let spring = #"{"velocity": 1e9}"#
    let keys = #""animations": [{"easing": \#(spring), "duration": 2, "to": {"view": {"center": [1, 1], "zoom": 9}}}]"#
    for time in [0.1, 0.5, 0.9] { #expect(try (0.999...1000.001).contains(view(keys, at: time).zoom)) }
  }

  @Test(arguments: [
    (#""view": {"zoom": 0.5}"#, "/view/zoom"), (#""view": {"center": [14, 0.5]}"#, "/view/center/0"),
    (#""view": 2"#, "/view"),
    (#""view": {}, "focus": [0, 0]"#, "/focus"), (#""preserve3D": true, "view": {}"#, "/view"),
    (#""view": {}, "animations": [{"to": {"focus": [0, 0]}}]"#, "/animations/0/to/focus"),
    (#""animations": [{"path": "straight", "to": {"opacity": 0}}]"#, "/animations/0/path"),
  ])
  func mistakesAreNamed(keys: String, pointer: String) {
    #expect(mistakes(in: #"{"size": [9, 9], "layers": [{\#(keys)}]}"#).map(\.pointer) == ["/layers/0" + pointer])
  }

  @Test func aHoldDelaysWhatFollowsAndTheEnd() throws {
    let animations =
      #"[{"hold": 2}, {"start": "then", "duration": 1, "hold": 3, "easing": "linear", "to": {"opacity": 0.5}}]"#
    #expect(try poseOne(#"{"animations": \#(animations)}"#, at: 2.5).opacity == 0.75)
    let whole = try job(#"{"size": [9, 9], "layers": [{"animations": \#(animations)}]}"#)
    #expect(whole.lastAnimationEnd() == Seconds(6))
    #expect(try job(whole.encoded()) == whole)
    let paused = #"{"size": [9, 9], "layers": [{"animations": [{"duration": 1, "to": {"scale": 2}}, {"hold": 2}]}]}"#
    #expect(try job(paused).lastAnimationEnd() == Seconds(3))
  }
}
