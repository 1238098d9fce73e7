import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire

/// The one output that a route puts in place of a job's own, to answer with its file. It keeps their look.
struct PictureOutput {
  /// Which of the job's outputs lends its look.
  enum Model {
    case first
    /// The first of the same format, whose budget and frames then hold too. If there is none, the first.
    case sameFormat
  }

  let format: FileFormat
  /// The time of its only frame. Nil for the whole animation.
  let time: Double?
  let model: Model
  var quality: Int?
  var effort: Output.Effort?
  var maxBytes: Int?

  /// A template with no paths in its outputs. None is written, so the values that only they need are not asked for.
  static func template(of document: JSON, isGivenValues: Bool) throws(JobError) -> Template {
    var changed = document
    if let outputs = document["outputs"]?.items {
      // The picture is drawn even if the values leave every output out.
      let mayKeepNone = outputs.allSatisfy { output in Keys.conditions.contains { output[$0] != nil } }
      changed["outputs"]?.value = .array(outputs.map(withoutPath) + (mayKeepNone ? [.object([:])] : []))
    } else if var output = document["output"].map(withoutPath) {
      for key in Keys.conditions { output[key] = nil }
      changed["output"] = output
    }
    return try Template(
      changed, isGivenValues: isGivenValues || Template.isDeclared(in: document), changedFrom: document)
  }

  private static func withoutPath(_ written: JSON) -> JSON {
    var output = written.text == nil ? written : JSON(.object([]), line: written.line)
    let ending = written.outputPath?.split(separator: ".").last.flatMap { FileFormat(named: String($0)) }
    output["format"] = output["format"] ?? ending.map { .string($0.name) }
    output["path"] = nil
    return output
  }

  /// The filled job with this output, read and planned. Its problems point into the template.
  func submission(of filled: FilledTemplate, base: String, limits: Limits) throws(Problem) -> Submission {
    // A sheet's cells are small on purpose, so it is no model for a file of the template.
    let outputs = filled.document.outputEntries.filter { model == .first || $0.json["columns"] == nil }
    let twin = model == .sameFormat ? outputs.first { isOfSameFormat($0.json) } : nil
    let lender = twin ?? outputs.first
    var document = filled.document
    document["outputs"] = nil
    document["output"] = json(like: lender?.json ?? .null, isTwin: twin != nil)
    do {
      let job = try Job(document, limits: limits)
      let isNumbered = time != nil && !format.isVideo && document["output"]?["maxBytes"] == nil
      var submission = Submission(text: filled.isChanged ? [] : document.bytes, base: base)
      submission.filled = filled
      submission.checked = (job, try job.plans(limits: limits, numbered: [isNumbered]))
      return submission
    } catch {
      throw Self.blame(Problem(error), on: lender?.pointer ?? "/output").explained(by: filled)
    }
  }

  private func isOfSameFormat(_ output: JSON) -> Bool {
    output["format"]?.text.flatMap(FileFormat.init(named:))?.codec == format.codec
  }

  private func json(like own: JSON, isTwin: Bool) -> JSON {
    // Only some formats take "none" for a matte, and the job's own format may be another than this one.
    let hasIdleMatte = own["matte"]?.text?.lowercased() == "none" && format.alpha != .onRequest
    var output = JSON.object([
      "format": .string(format.name),
      "times": time.map { .numbers([$0]) },
      "pixelRatio": own["pixelRatio"],
      "fps": own["fps"],
      "matte": hasIdleMatte ? nil : own["matte"],
      "quality": quality.map(JSON.integer) ?? own["quality"],
      "lossy": format.codec == .gif ? own["lossy"] : nil,
      "effort": effort.map { .string($0.rawValue) } ?? own["effort"],
      "maxBytes": maxBytes.map(JSON.integer) ?? (isTwin ? own["maxBytes"] : nil),
    ])
    guard time == nil else { return output }
    if isTwin || !format.isVideo { for key in ["loop", "plays"] { output[key] = own[key] } }
    // The frames of a PNG are those of a poster, unless it is named as an animation.
    let hasOwnFrames = isTwin && own["format"]?.text.flatMap(FileFormat.init(named:))?.name == format.name
    if hasOwnFrames { for key in ["frames", "times", "count"] { output[key] = own[key] } }
    return output
  }

  private static func blame(_ problem: Problem, on output: String) -> Problem {
    let entries = problem.entries.map { entry in
      guard let pointer = entry.pointer, (pointer + "/").hasPrefix("/output/") else { return entry }
      var moved = entry
      moved.pointer = output + pointer.dropFirst("/output".count)
      return moved
    }
    return Problem(problem.code, entries: entries)
  }
}
