import FlipJSON
import FlipProtocol
import FlipScene

/// What a client may do with the files that are inside a daemon's template, or that it sends along with its values.
enum CarriedFiles {
  /// Why an upload cannot have the name of one of the template's own files.
  static let fixedFile = "the template itself names this file; upload yours by another name, which a value gives"

  /// `uploads` are the names in the job's `files` that came with the values.
  static func check(of job: Job, from filled: FilledTemplate, uploads: Set<String>, isDaemonShared: Bool)
    throws(Problem)
  {
    for (asset, place) in job.assetUses where job.dataURI(of: asset) != nil {
      let pointer = filled.document.pointerOfName(at: place)
      func refusal(_ reason: String) -> Problem {
        Problem(.forbiddenPath, "\(asset.label) is refused: \(reason)", pointer: pointer)
      }
      let isUpload = !Asset.isDataURI(asset.name) && uploads.contains(asset.name)
      let source = Asset.isDataURI(asset.name) ? pointer : "/files/" + JSON.pointerStep(asset.name)
      let hasClientsBytes = isUpload || filled.isChosenFromOutside(at: source)
      if isUpload, !filled.isChosenFromOutside(at: pointer) { throw refusal(fixedFile) }
      // The template may write the URI itself, as for an SVG that has values in it.
      if hasClientsBytes, !isUpload, filled.writtenText(at: source).map(Asset.isDataURI) != true {
        throw refusal("a value cannot be a data: URI; upload the file, and give its name as the value")
      }
      if hasClientsBytes, asset.kind == .shader, isDaemonShared {
        throw refusal("a shared daemon runs no shader whose code comes with a request")
      }
    }
    // A value that was sent as a part of its own would otherwise be dropped without a word.
    if let stray = uploads.subtracting(job.assets.map(\.asset.name)).min() {
      let remedy = "put values in the part \"values\", and there give each upload's name to the value that reads it"
      throw Problem(.badRequest, "the template reads no file \(Suggestion.quote(stray))", remedy: remedy)
    }
  }
}
