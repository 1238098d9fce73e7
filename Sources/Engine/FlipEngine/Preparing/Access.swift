import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// What a job's paths may reach.
package struct Access: Sendable {
  package var files = PathRules.anywhere
  /// The operator's folder of shaders, in which a shader's name is looked up first.
  package var shaders: (folder: String, rules: PathRules)?
  /// Whether the daemon runs as a user of its own for others. A shader is code, so it then takes none from a job.
  package var isShared = false

  package init() {}

  /// Nil for an asset that the job carries.
  func location(of asset: Asset, in read: ReadJob) throws -> Location? {
    let isCarried = read.job.dataURI(of: asset) != nil
    if let scope = read.scope { return isCarried ? nil : try allowedLocation(of: asset, within: scope) }
    if asset.kind == .shader {
      if let shaders, !isCarried {
        let path = shaders.rules.path(of: asset.name, in: shaders.folder)
        if isShared || (try? shaders.rules.openFile(path)) != nil { return .file(path, shaders.rules) }
      }
      guard !isShared else {
        throw Problem(.forbiddenPath, "is refused: a shared daemon runs only the shaders in its --shaders folder")
      }
    }
    return isCarried ? nil : .file(files.path(of: asset.name, in: read.base), files)
  }

  /// Refuses a file outside the allowed folders here, with a remedy for a template's author. The usual remedy, to send
  /// the file along, suits only a posted job.
  private func allowedLocation(of asset: Asset, within scope: TemplateScope) throws -> Location {
    let location = try location(of: asset, within: scope)
    guard case .file(let path, let rules) = location, rules.isConfined else { return location }
    do {
      _ = try rules.openFile(path)
    } catch PathRules.Refusal.outside {
      throw Problem(
        .forbiddenPath, "is outside the folders that this daemon may use", remedy: "copy it to the templates' folder")
    } catch {
      // Reading the file reports any other failure.
    }
    return location
  }

  /// Where a template's asset is, if that is on a disk. The template's own shaders are the operator's, so they run.
  package func location(of asset: Asset, within scope: TemplateScope) throws -> Location {
    if scope.chosenNames.contains(asset.name) {
      let rules = try scope.rules(for: asset.name, hiding: files.hidden)
      return .file(rules.path(of: asset.name, in: scope.folder), rules)
    }
    if asset.kind == .shader, let shaders {
      let path = shaders.rules.path(of: asset.name, in: shaders.folder)
      if (try? shaders.rules.openFile(path)) != nil { return .file(path, shaders.rules) }
    }
    let rules = files.allowing(try Folder(path: scope.folder).node())
    return .file(rules.path(of: asset.name, in: scope.folder), rules)
  }
}
