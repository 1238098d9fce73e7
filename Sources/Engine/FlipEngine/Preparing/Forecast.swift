import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire

extension JobStatus {
  /// Sets how long the animation lasts. Rounding to the microsecond takes off the noise of binary fractions.
  package mutating func note(duration: Seconds) {
    let ticksPerSecond = 1e6
    self.duration = duration.ticks(perSecond: ticksPerSecond).int(upTo: Count.largest).map {
      Double($0) / ticksPerSecond
    }
  }
}

extension PreparedJob {
  /// The status of the job before it starts.
  package func status(id: String) -> JobStatus {
    var status = JobStatus(
      id: id, fps: outputs[0].plan.fps, outputs: outputs.map { OutputStatus($0.plan, at: $0.pattern) })
    status.note(duration: duration)
    status.diagnostics = warnings
    return status
  }

  /// The keys of a status that are known beforehand. `bytes` is known only of raw formats.
  package var forecast: JSON {
    let status = status(id: "")
    let sizes = outputs.compactMap(\.plan.rawBytes)
    let listed = zip(status.outputs, outputs).map { status, output in
      JSON.object([
        "output": status.output.map(JSON.string), "format": .string(status.format), "width": .integer(status.width),
        "height": .integer(status.height), "frameCount": .integer(status.frameCount),
        "fileCount": .integer(status.fileCount), "bytes": output.plan.rawBytes.map(JSON.integer),
      ])
    }
    return .object([
      "width": .integer(status.width), "height": .integer(status.height), "fps": .number(status.fps),
      "format": .string(status.format), "frameCount": .integer(status.frameCount),
      "fileCount": .integer(status.fileCount),
      "bytes": sizes.count == outputs.count ? .number(sizes.reduce(0) { $0 + Double($1) }) : nil,
      "output": status.output.map(JSON.string), "outputs": .array(listed),
      "warnings": .array(status.warnings.map(JSON.string)),
    ])
  }
}
