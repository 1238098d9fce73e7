import FlipJSON
import FlipScene

/// A snapshot as the page gets it.
struct PageState: Encodable {
  struct SceneFacts: Encodable {
    let revision: Int
    /// In pixels.
    let width: Int
    let height: Int
    /// The canvas, in points.
    let size: SIMD2<Double>
    let pixelRatio: Double
    let fps: Double
    let frameCount: Int
    /// The job's own. Nil when it lasts as long as its animations.
    let duration: Double?
    let hasClips: Bool
    let longestRun: Int
    let animations: [Bar]
  }

  /// One animation.
  struct Bar: Encodable {
    /// The animation's pointer in the job, and as it is written. The copies of an `each` share the second.
    let pointer: String
    let written: String
    /// Its layer's pointer as it is written, and the copies that the layer is or lies in.
    let layer: String
    let copies: [Int]
    let layerName: String
    /// Its transition, and the keys that it changes.
    let changes: [String]
    /// The animation's line in the job's file.
    let line: Int?
    let start: Double
    let end: Double
    /// How long one pass takes, or the run-out after a drag.
    let duration: Double
    let followsPrevious: Bool
    let drag: DragFacts?
  }

  struct DragFacts: Encodable {
    let axis: String
    let direction: Int
    let range: SIMD2<Double>
    /// The animation's JSON as it is written, with any placeholders.
    let source: String
  }

  let revision: Int
  let name: String
  let choice: FormSelection
  let form: InputForm
  let mistakes: [PageDiagnostic]
  let warnings: [PageDiagnostic]
  let scene: SceneFacts?
  /// Whether a view goes into a table's `views`, and not into a job.
  let hasViewsColumn: Bool

  init(_ snapshot: Snapshot, name: String) {
    self.name = name
    revision = snapshot.revision
    choice = snapshot.choice
    form = snapshot.form
    hasViewsColumn = snapshot.hasViewsColumn
    mistakes = snapshot.mistakes.map { PageDiagnostic($0, ofJob: name, text: snapshot.text) }
    warnings = snapshot.warnings.map { PageDiagnostic($0, ofJob: name, text: snapshot.text) }
    scene = snapshot.scene.map { scene in
      SceneFacts(
        revision: snapshot.sceneRevision, width: scene.plan.width, height: scene.plan.height, size: scene.job.size,
        pixelRatio: scene.pixelRatio, fps: scene.plan.fps, frameCount: scene.plan.frames.count,
        duration: scene.job.duration,
        hasClips: scene.job.assets.contains { $0.asset.kind == .video },
        longestRun: scene.longestRun,
        animations: scene.spans.map { Bar($0, of: scene.places[$0.layer], in: scene.read.filled) })
    }
  }
}

extension PageState.Bar {
  fileprivate init(_ span: AnimationSpan, of place: WrittenPlace?, in filled: FilledTemplate) {
    let origin = filled.origin(of: span.pointer).pointer
    let written = filled.template.document.value(at: origin) ?? .object([:])
    pointer = span.pointer
    self.written = origin
    layer = place?.pointer ?? span.layer
    copies = place?.copies ?? []
    layerName = place?.name ?? ""
    changes = Self.changes(of: filled.document.value(at: span.pointer) ?? .null)
    line = written.line(at: "")
    start = span.start
    end = span.end
    duration = span.duration
    followsPrevious = span.animation.followsPrevious
    drag = span.animation.drag.map { drag in
      PageState.DragFacts(
        axis: span.dragAxis.rawValue, direction: span.dragDirection, range: drag.range, source: written.compact)
    }
  }

  private static func changes(of animation: JSON) -> [String] {
    let transition = animation["transition"].flatMap { $0.isNull ? nil : $0.text ?? "shader" }
    let values = [animation["from"], animation["to"], animation["keyframes"]?.items?.first]
    let keys = values.flatMap { $0?.members?.map(\.key) ?? [] }
    var seen: Set = ["at", "easing"]
    return (transition.map { [$0] } ?? []) + keys.filter { seen.insert($0).inserted }
  }
}
