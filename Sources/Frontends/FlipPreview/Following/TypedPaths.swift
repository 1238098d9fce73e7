import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Keeps the form from naming a file that the job does not lead to.
///
/// What is typed may pick a file below the job's folder, or below the folder that the template writes before the
/// placeholder, as in `../art/{{picture}}`. A path that the job or the command line gives is free.
struct TypedPaths {
  private let filled: FilledTemplate
  private let typed: Set<String>
  private let base: String
  /// As bytes, since two spellings that a `String` takes for one are two files.
  private let freeNames: Set<[UInt8]>

  /// `typed` names the values from the form. `untyped` is the job with none of them, as far as that can be read.
  init(of filled: FilledTemplate, typed: Set<String>, untyped: Job?, base: String) {
    self.filled = filled
    self.typed = typed
    self.base = base
    let names = Self.strings(in: filled.template.document) + (untyped?.assets.map(\.asset.name) ?? [])
    freeNames = Set(names.map { Array($0.utf8) })
  }

  /// Throws for the first of the job's files that is out of bounds.
  func check(_ job: Job) throws {
    for (asset, pointer) in job.assets where job.dataURI(of: asset) == nil {
      if freeNames.contains(Array(asset.name.utf8)) || !isTyped(at: pointer) { continue }
      let folders = [base, writtenFolder(at: pointer)].filter { (try? Folder(path: $0)) != nil }
      let rules = try PathRules(roots: folders, hiding: [])
      let path = rules.path(of: asset.name, in: base)
      do {
        _ = try rules.openFile(path)
      } catch PathRules.Refusal.outside {
        let detail = "\(asset.label) is outside the job's folder, where the form cannot reach; give it with --set"
        throw Problem(.forbiddenPath, detail, pointer: pointer)
      } catch {
        // The job's own check would offer a name that is alike, which may lie outside these folders.
        throw Problem(error, reading: asset, at: .file(path, rules), pointer: pointer)
      }
    }
  }

  /// A choice from a `map` does not count, since its entries are the job's own text.
  private func isTyped(at pointer: String) -> Bool {
    let names = filled.template.inputNames(at: filled.origin(of: pointer).pointer)
    return filled.isChosenFromOutside(at: pointer) && !typed.isDisjoint(with: names)
  }

  private func writtenFolder(at pointer: String) -> String {
    let written = filled.template.document.value(at: filled.origin(of: pointer).pointer)
    // A clip or a sound may be an object, and one sound may stand in a list.
    let entry = written?.items?.first ?? written
    let path = entry?.text ?? entry?["path"]?.text ?? ""
    let fixedStart = String(path.unicodeScalars.prefix { $0 != "{" })
    return PathRules.anywhere.path(of: Path.split(fixedStart).folder, in: base)
  }

  private static func strings(in json: JSON) -> [String] {
    if let text = json.text { return [text] }
    return (json.items ?? json.members?.map(\.value) ?? []).flatMap(strings)
  }
}
