import FlipJSON
import FlipProtocol
import FlipScene
import Posix

/// The files of a filled template that a value had a say in, when that came from someone who did not write it.
///
/// Those files are confined to the template's folder whenever they are opened. The journal keeps this with the job,
/// whose text no longer tells a value from the template's own words.
package struct TemplateScope: Codable, Hashable, Sendable {
  /// Who gave the values.
  enum Chooser {
    case client
    /// The preview's form. It may name a file that the job or the command line names too: one of `freeNames`. Those are
    /// bytes, since two spellings that a `String` takes for one are two files.
    case form(typed: Set<String>, freeNames: Set<[UInt8]>)
  }

  /// A preview's job is never stored.
  private enum CodingKeys: CodingKey {
    case folder, chosenNames
  }

  /// The template's folder, as an absolute path.
  package let folder: String
  package private(set) var chosenNames: Set<String> = []
  /// By a chosen name, the folder that the template writes before the placeholder, as in `../art/{{picture}}`. The
  /// preview's form may reach that too.
  private var writtenFolders: [String: String] = [:]

  package init(folder: String, chosenNames: Set<String>) {
    self.folder = folder
    self.chosenNames = chosenNames
  }

  /// Goes through the files on a disk that the job names, and refuses one that a value has led out of bounds.
  init(of job: Job, from filled: FilledTemplate, in folder: String, chosenBy chooser: Chooser) throws(Problem) {
    self.folder = folder
    for (asset, place) in job.assetUses where job.dataURI(of: asset) == nil {
      let pointer = filled.document.pointerOfName(at: place)
      guard chooser.hasChosen(asset.name, at: pointer, in: filled), chosenNames.insert(asset.name).inserted else {
        continue
      }
      if case .form = chooser { writtenFolders[asset.name] = writtenFolder(at: pointer, in: filled) }
      guard chooser.mayWrite(asset.name, in: folder), staysInside(asset.name) else {
        throw chooser.refusal(of: asset, at: pointer)
      }
    }
  }

  /// The files in a folder that a value has named are as confined as that folder.
  mutating func extend(from folder: String, to paths: [String]) {
    guard chosenNames.contains(folder) else { return }
    chosenNames.formUnion(paths)
    for path in paths { writtenFolders[path] = writtenFolders[folder] }
  }

  /// The rules for a chosen name. The folders are looked up each time, since a new release of the templates may have
  /// taken their place.
  func rules(for name: String, hiding hidden: [FileStatus.Node]) throws -> PathRules {
    let written = writtenFolders[name].flatMap { try? Folder(path: $0).node() }
    return PathRules(rootNodes: [try Folder(path: folder).node()] + (written.map { [$0] } ?? []), hiddenNodes: hidden)
  }

  /// Links are followed here only for the sake of the message: the rules hold again whenever the file is opened.
  private func staysInside(_ name: String) -> Bool {
    do {
      let rules = try rules(for: name, hiding: [])
      _ = try rules.openFile(rules.path(of: name, in: folder))
      return true
    } catch {
      return error as? PathRules.Refusal != .outside
    }
  }

  private func writtenFolder(at pointer: String, in filled: FilledTemplate) -> String {
    let written = filled.template.document.value(at: filled.origin(of: pointer).pointer)?.text ?? ""
    let fixedStart = String(written.unicodeScalars.prefix { $0 != "{" })
    return PathRules.anywhere.path(of: Path.split(fixedStart).folder, in: folder)
  }
}

extension TemplateScope.Chooser {
  /// A choice from a `map` does not count, since its entries are the template's own text.
  fileprivate func hasChosen(_ name: String, at pointer: String, in filled: FilledTemplate) -> Bool {
    guard filled.isChosenFromOutside(at: pointer) else { return false }
    guard case .form(let typed, let freeNames) = self else { return true }
    let inputs = filled.template.inputNames(at: filled.origin(of: pointer).pointer)
    return !typed.isDisjoint(with: inputs) && !freeNames.contains(Array(name.utf8))
  }

  /// A path that went out and came back would tell a client which folders exist outside, so its words are judged first.
  func mayWrite(_ name: String, in folder: String) -> Bool {
    guard case .client = self else { return true }
    let steps = Path.components(name)
    return !steps.contains("..") && (!Path.isAbsolute(name) || steps.starts(with: Path.components(folder)))
  }

  fileprivate func refusal(of asset: Asset, at pointer: String) -> Problem {
    switch self {
    case .client:
      let reason = "a value can name only a file below the template's folder, without \"..\""
      return Problem(.forbiddenPath, "\(asset.label) is refused: \(reason)", pointer: pointer)
    case .form:
      let message = "\(asset.label) is outside the job's folder, where the form cannot reach"
      return Problem(.forbiddenPath, message, remedy: "give it with --set", pointer: pointer)
    }
  }
}

extension JSON {
  /// Where the name of a job's asset stands in this document, which may have it in a shorter or a longer form than the
  /// pointer says. A clip or a sound may be an object, or a list of one. A value in its other keys has no say in its name.
  func pointerOfName(at pointer: String) -> String {
    let place = existingPart(of: pointer)
    let found = value(at: place)
    if found?.items?.count == 1 { return pointerOfName(at: place + "/0") }
    return found?["path"] == nil ? place : place + "/path"
  }

  /// A book may be only its `pages`, and a page only its `image`, so steps that the document lacks are left out.
  private func existingPart(of pointer: String) -> String {
    var node = self
    var existing = ""
    for step in pointer.unicodeScalars.split(separator: "/").map({ "/" + String($0) }) {
      guard let child = node.value(at: step) else { continue }
      node = child
      existing += step
    }
    return existing
  }
}
