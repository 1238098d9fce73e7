import FlipProtocol
import FlipScene
import Posix

extension PathPolicy {
  /// Lists the folders of an `each` over `files`. A folder may be listed just where an image with such a path may be
  /// read, and its pictures are held to the rules again as they are opened.
  func listing(through access: Access) -> Template.Listing {
    { folder throws(Problem) in
      let quoted = Problem.quote(path: folder.path)
      do {
        let (rules, base) = try rules(for: folder, access: access)
        let path = rules.path(of: folder.path, in: base)
        return try PageFolder.pictureNames(at: path, rules: rules).map { Path.resolve($0, in: folder.path) }
      } catch PathRules.Refusal.outside {
        throw Problem(.forbiddenPath, "the folder \(quoted) is refused: \(reasonForRefusal(of: folder))")
      } catch {
        throw Problem(.badInput, "the folder \(quoted) cannot be read: \(error)")
      }
    }
  }

  /// The rules for a folder, and the folder against which its path resolves.
  private func rules(for folder: Template.ListedFolder, access: Access) throws -> (PathRules, String) {
    func confined(to root: String) throws -> (PathRules, String) {
      (PathRules(rootNodes: [try Folder(path: root).node()], hiddenNodes: access.files.hidden), root)
    }
    switch sender {
    case .author, .earlierClient:
      return (access.files, base)
    case .client(let root, _):
      guard folder.isFromOutside else { return (access.files.allowing(try Folder(path: root).node()), root) }
      guard TemplateScope.Chooser.client.mayWrite(folder.path, in: root) else { throw PathRules.Refusal.outside }
      return try confined(to: root)
    case .form(let typed, _):
      return folder.isFromOutside && !typed.isEmpty ? try confined(to: base) : (access.files, base)
    }
  }

  private func reasonForRefusal(of folder: Template.ListedFolder) -> String {
    switch sender {
    case .client where folder.isFromOutside: "a value can name only a folder below the template's, without \"..\""
    case .form: "it is outside the job's folder, where the form cannot reach"
    case .author, .earlierClient, .client: "it is outside the folders that this daemon may use"
    }
  }
}
