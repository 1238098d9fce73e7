import FlipEngine
import Posix

extension Option {
  fileprivate static let layer = Option("layer", "ID", help: "Only the layers with this id, or with this JSON pointer.")
}

extension Command {
  static let inspect = Command(
    name: "inspect", operands: "JOB", operandCount: 1...1,
    summary: "Prints a JSON line for each frame, with each layer's corners and values.",
    options: [.times, .frames, .layer, .pixelRatio, .fps] + Option.filling + [.limit],
    example: "flipd inspect job.json --times 0.35 --layer card"
  ) { arguments in
    let request = try arguments.jobRequest(limits: arguments.limits())
    let preparer = Preparer(engine: try arguments.startEngine(mostWorkers: 1, startsAtOnce: false))
    let inspection = try Inspection(
      request, times: arguments.times(), frames: arguments.frameRange(), layer: arguments[.layer], preparer: preparer)
    Terminal.warn(inspection.warnings)
    return Terminal.write { output in try inspection.lines { try output.write($0) } }
  }
}
