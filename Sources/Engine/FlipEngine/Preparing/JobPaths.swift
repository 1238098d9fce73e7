import FlipScene
import Posix

extension PathPattern {
  /// The pattern with an absolute path.
  package func resolved(in base: String) -> PathPattern {
    var pattern = self
    pattern.prefix = Path.resolve(prefix, in: base)
    return pattern
  }

  /// The pattern with its folder made canonical, so that one output has one spelling.
  package func anchored(in base: String) -> PathPattern {
    var pattern = resolved(in: base)
    pattern.prefix = Path.inCanonicalFolder(pattern.prefix)
    return pattern
  }
}

extension Job {
  /// The paths of the assets that the job does not carry, in their order. Where the disk spells one in another way, both
  /// are there, since a new file with the job's own spelling would be read in its place. A book's folder is followed by its
  /// pictures.
  package func inputPaths(in base: String) -> [String] {
    assets.filter { dataURI(of: $0.asset) == nil }.flatMap { asset, _ in
      let written = Path.resolve(asset.name, in: base)
      let found = PathRules.anywhere.path(of: asset.name, in: base)
      let pages = asset.pages == nil ? [] : PageFolder.pictures(at: found, rules: .anywhere) ?? []
      return (found.utf8.elementsEqual(written.utf8) ? [written] : [written, found])
        + pages.map { Path.resolve($0, in: found) }
    }
  }
}
