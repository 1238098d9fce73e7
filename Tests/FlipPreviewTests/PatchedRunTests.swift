import Posix
import TestSupport
import Testing

@testable import FlipPreview

@Suite struct PatchedRunTests {
  private let width = 70
  private let height = 9
  private var blank: [UInt8] { [UInt8](repeating: 0, count: width * height * 4) }

  private func run(of frames: [[UInt8]]) throws -> PatchedRun {
    try PatchedRun(.memoryFile(Array(frames.joined())), count: frames.count, width: width, height: height)
  }

  @Test func onlyWhatHasChangedIsSent() throws {
    var dotted = blank
    dotted[(3 * width + 40) * 4] = 1
    let run = try run(of: [blank, blank, dotted])
    #expect(run.patches == [.init(width: 70, height: 9), .init(), .init(x: 40, y: 3, width: 1, height: 1)])
    #expect(run.byteCount == (70 * 9 + 1) * 4)
  }

  @Test(arguments: 0..<40)
  func thePatchesGiveEachFrameBack(seed: UInt64) throws {
    var random = SeededRandom(seed: seed)
    var frame = blank
    let frames = (0..<8).map { _ in
      for _ in 0..<([0, 1, 3, 900].randomElement(using: &random) ?? 0) {
        frame[.random(in: frame.indices, using: &random)] &+= 1
      }
      return frame
    }
    let run = try run(of: frames)
    var unread = try run.file.read(upTo: run.byteCount, at: 0)[...]
    var shown = blank
    for (patch, expected) in zip(run.patches, frames) {
      for row in patch.y..<patch.y + patch.height {
        let start = (row * width + patch.x) * 4
        shown[start..<start + patch.width * 4] = unread.prefix(patch.width * 4)
        unread.removeFirst(patch.width * 4)
      }
      #expect(shown == expected)
    }
    #expect(run.patches.count == frames.count && unread.isEmpty)
  }
}
