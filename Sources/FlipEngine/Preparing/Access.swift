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
  func location(of use: (asset: Asset, pointer: String), in job: Job, from submission: Submission) throws -> Location? {
    let asset = use.asset
    let isCarried = job.dataURI(of: asset) != nil
    if asset.kind == .shader {
      if let shaders, !isCarried {
        let path = Path.resolve(asset.name, in: shaders.folder)
        if isShared || (try? shaders.rules.openFile(path)) != nil { return .file(path, shaders.rules) }
      }
      guard !isShared else {
        throw Problem(.forbiddenPath, "is refused: a shared daemon runs only the shaders in its --shaders folder")
      }
    }
    return isCarried ? nil : .file(Path.resolve(asset.name, in: submission.base), files)
  }
}
