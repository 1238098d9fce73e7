import FlipEngine
import FlipJSON
import FlipProtocol

// These give the same JSON as `Codable` does, which reads it back. Each is written several times for every job, and
// `JSONEncoder` would make the benchmark `thumb` 3% slower. `RecordWritingTests` holds the two ways to each other.

extension JobStatus {
  /// The status as JSON on one line.
  var jsonLine: [UInt8] {
    // Few jobs fail, so a problem is left to `Codable`.
    guard error == nil else { return jsonBytes() }
    let json = JSON.object([
      "bytes": bytes.map(JSON.integer),
      "createdAt": createdAt.map(JSON.string),
      "duration": duration.map(JSON.number),
      "endedAt": endedAt.map(JSON.string),
      "fileCount": .integer(fileCount),
      "format": .string(format),
      "fps": .number(fps),
      "frameCount": .integer(frameCount),
      "framesDone": .integer(framesDone),
      "height": .integer(height),
      "id": .string(id),
      "output": output.map(JSON.string),
      "outputs": .array(outputs.map(\.json)),
      "seconds": .number(seconds),
      "startedAt": startedAt.map(JSON.string),
      "state": .string(state.rawValue),
      "warnings": .array(warnings.map(JSON.string)),
      "width": .integer(width),
    ])
    return json.bytes
  }
}

extension OutputStatus {
  fileprivate var json: JSON {
    .object([
      "bytes": bytes.map(JSON.integer),
      "fileCount": .integer(fileCount),
      "format": .string(format),
      "frameCount": .integer(frameCount),
      "height": .integer(height),
      "output": output.map(JSON.string),
      "width": .integer(width),
    ])
  }
}

extension JobRecord.Terms {
  var json: JSON {
    .object([
      "base": .string(base),
      "outputs": .array(outputs.map(\.json)),
      "template": template.map(\.json),
      "textBytes": .integer(textBytes),
      "toleratesMissingFonts": .bool(toleratesMissingFonts),
      "work": .number(work),
    ])
  }
}

extension TemplateScope {
  fileprivate var json: JSON {
    .object(["chosenNames": .array(chosenNames.map(JSON.string)), "folder": .string(folder)])
  }
}

extension JobRecord.Files {
  fileprivate var json: JSON {
    .object(["firstNumber": .integer(firstNumber), "hasSeparateFiles": .bool(hasSeparateFiles)])
  }
}

extension JobRecord.Progress {
  var json: JSON {
    let pairs = runs.map { JSON.array([.integer($0.lowerBound), .integer($0.upperBound)]) }
    return .object(["runs": .array(pairs), "stamps": .array(stamps.map(JSON.string))])
  }
}
