import FlipJSON
import FlipProtocol
import FlipScene
import Posix

/// What the files of a filled template may be, when its values come from someone who did not write it.
///
/// The journal keeps this with the job, whose text no longer tells a value from the template's own words.
package struct TemplateScope: Codable, Hashable, Sendable {
  /// The template's folder, as an absolute path.
  package let folder: String
  /// The names of the files that a value had a say in. They reach only what lies below `folder`.
  package private(set) var chosenNames: Set<String> = []

  package init(folder: String, chosenNames: Set<String>) {
    self.folder = folder
    self.chosenNames = chosenNames
  }

  /// Goes through every file that the job names, and refuses what no value may do. `uploads` are the names in the job's
  /// `files` that came with the values. With `isShared`, no shader's code may come from those.
  package init(
    of job: Job, from filled: FilledTemplate, in folder: String, uploads: Set<String> = [], isShared: Bool = false
  ) throws(Problem) {
    self.folder = folder
    let rules = (try? PathRules(roots: [folder], hiding: [])) ?? .anywhere
    for (asset, place) in job.assetUses {
      let pointer = filled.document.pointerOfName(at: place)
      let isChosen = filled.isChosenFromOutside(at: pointer)
      func refusal(_ reason: String) -> Problem {
        Problem(.forbiddenPath, "\(asset.label) is refused: \(reason)", pointer: pointer)
      }
      var isCodeFromOutside = false
      if Asset.isDataURI(asset.name) || (job.files[asset.name] != nil && !uploads.contains(asset.name)) {
        let source = Asset.isDataURI(asset.name) ? pointer : "/files/" + JSON.pointerStep(asset.name)
        isCodeFromOutside = filled.isChosenFromOutside(at: source)
        // The template may write the URI itself, as for an SVG that has values in it.
        if isCodeFromOutside, filled.writtenText(at: source).map(Asset.isDataURI) != true {
          throw refusal("a value cannot be a data: URI; upload the file, and give its name as the value")
        }
      } else if uploads.contains(asset.name) {
        guard isChosen else { throw refusal(Self.fixedFile) }
        isCodeFromOutside = true
      } else if isChosen, chosenNames.insert(asset.name).inserted, !staysInside(asset.name, by: rules) {
        throw refusal("a value can name only a file below the template's folder, without \"..\"")
      }
      if asset.kind == .shader, isShared, isCodeFromOutside {
        throw refusal("a shared daemon runs no shader whose code comes with a request")
      }
    }
  }

  /// Why an upload cannot have the name of one of the template's own files.
  package static let fixedFile =
    "the template itself names this file; upload yours by another name, which a value gives"

  /// A path that went out and came back would tell which folders exist outside, so its words are judged first. Links
  /// are looked at only for the sake of the message: the rules hold again whenever the file is opened.
  private func staysInside(_ name: String, by rules: PathRules) -> Bool {
    let steps = Path.components(name)
    guard !steps.contains(".."), !Path.isAbsolute(name) || steps.starts(with: Path.components(folder)) else {
      return false
    }
    do {
      _ = try rules.openFile(rules.path(of: name, in: folder))
      return true
    } catch {
      return error as? PathRules.Refusal != .outside
    }
  }
}

extension JSON {
  /// A clip or a sound may be an object, or a list of one. A value in its other keys has no say in its name.
  fileprivate func pointerOfName(at pointer: String) -> String {
    let found = value(at: pointer)
    if found?.items?.count == 1 { return pointerOfName(at: pointer + "/0") }
    return found?["path"] == nil ? pointer : pointer + "/path"
  }
}
