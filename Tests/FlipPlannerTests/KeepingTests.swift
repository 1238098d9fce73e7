import Testing

@testable import FlipPlanner

/// What is painted once, as a picture, and what is painted in every frame.
struct KeepingTests {
  private static let turn = #"{"duration": 2, "easing": "linear", "to": {"rotateY": 60}}"#
  private static let panel = #"{"frame": [10, 10, 80, 90], "gradient": {"colors": ["red", "blue"]}}"#
  /// It is too plain to be kept by itself.
  private static let photo = #"{"frame": [10, 10, 80, 90], "image": "ace.png"}"#

  /// The keys of the painted pictures that the frame at each time reads.
  private func kept(in layers: String, at times: [Double] = [0.5, 1, 1.5]) throws -> [Set<String>] {
    let studio = try Studio(layers: layers)
    return try times.map { time in
      Set(try studio.alone(at: time).textures.filter { $0.picture is PaintedPicture }.map(\.picture.key))
    }
  }

  private func card(_ keys: String, animations: String = turn) -> String {
    #"{"size": [100, 140], "image": "back.png", \#(keys), "animations": [\#(animations)]}"#
  }

  @Test(arguments: [
    #""layers": [\#(panel)]"#, #""filter": {"blur": 3}"#, #""shadow": {"shape": "content"}"#, #""mask": \#(panel)"#,
    #""clip": true, "gloss": 1, "thickness": 4, "layers": [\#(panel), {"size": [9, 9], "animations": [\#(turn)]}]"#,
  ])
  func onePictureServesAWholeTurn(keys: String) throws {
    let pictures = try kept(in: card(keys))
    #expect(pictures[0].count == 1 && Set(pictures).count == 1)
  }

  @Test func equalFacesShareAPictureAndOthersDoNot() throws {
    let face = #""layers": [\#(Self.panel)]"#
    #expect(try kept(in: card(face)) == kept(in: card(face)))
    #expect(try kept(in: card(face)) != kept(in: card(face.replacing("blue", with: "#0000fe"))))
  }

  @Test(arguments: [
    #"{"duration": 2, "to": {"rotateY": 60, "crop": [0, 0, 0.5, 0.5]}}"#,
    #"{"duration": 2, "to": {"rotateY": 60, "size": [90, 130]}}"#, #"{"duration": 0.6, "to": {"rotateY": 60}}"#,
    #"{"start": 3, "duration": 2, "to": {"rotateY": 60}}"#,
  ])
  func aFaceThatChangesRestsOrMovesBrieflyIsNotKept(animation: String) throws {
    let face = #""layers": [\#(Self.photo)]"#
    #expect(try kept(in: card(face, animations: animation)) == [[], [], []] && kept(in: card(face))[0].count == 1)
  }

  @Test func aSublayerThatSticksOutIsNotCutOff() throws {
    #expect(
      try kept(in: card(#""layers": [\#(Self.photo), {"frame": [90, 0, 20, 20], "background": "red"}]"#))[0] == [])
  }

  @Test func aFrameKeepsOnlySoManyPictures() throws {
    let cards = (0..<40).map {
      card(#""scale": 5, "layers": [\#(Self.panel), {"size": [9, \#($0 + 1)], "background": "red"}]"#)
    }
    let studio = try Studio(size: [1280, 720], layers: cards.joined(separator: ","))
    let pictures = try studio.alone(at: 1).textures.compactMap { $0.picture as? PaintedPicture }
    let pixels = Dictionary(pictures.map { ($0.key, $0.area.pixelCount) }) { first, _ in first }.values.reduce(0, +)
    #expect((1...Tuning.keptPixels.least).contains(pixels))
  }

  @Test func aCardThatOnlyPeeksInIsNotKept() throws {
    #expect(try kept(in: card(#""position": [160, -50], "layers": [\#(Self.panel)]"#)) == [[], [], []])
  }

  @Test func aStillGradientIsKeptWhileSomethingChangesUnderIt() throws {
    let pan = #"{"image": "back.png", "animations": [{"duration": 1, "to": {"crop": [0, 0, 0.5, 0.5]}}]}"#
    let pictures = try kept(in: pan + "," + Self.panel, at: [0.2, 0.8, 1.5])
    #expect(pictures[0].count == 1 && pictures[1] == pictures[0] && pictures[2] == [])
  }
}
