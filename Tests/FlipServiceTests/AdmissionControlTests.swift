import FlipEngine
import FlipScene
import Testing

@testable import FlipService

@Suite struct AdmissionControlTests {
  /// Once stopped, it refuses whatever has to wait for a turn, which shows what counts as a large text.
  @Test(arguments: [(10, 10, false), (100, 10_000, true), (9000, 1, true)])
  func aTemplateCountsByWhatItGrowsTo(copies: Int, letters: Int, isLarge: Bool) throws {
    let text = #"{"size": [8, 8], "layers": [{"each": "{{copies}}", "size": [1, 1], "text": "{{text}}"}]}"#
    let template = try Template(parsing: text.utf8)
    var request = JobRequest(.template(template), base: "/")
    request.values = ["copies": Template.Value(Double(copies)), "text": .init(String(repeating: "a", count: letters))]
    let admission = AdmissionControl(workers: 1, isShared: false)
    func layerCount() throws -> Int {
      try admission.holdingText(of: text.utf8.count, for: 0) { permit in
        try permit.reading(request, limits: Limits()) { try $0.read(limits: Limits()).job.layers.count }
      }
    }
    #expect(try layerCount() == copies)
    admission.stop()
    #expect((try? layerCount()) == (isLarge ? nil : copies))
  }
}
