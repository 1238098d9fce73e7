/// Where a path leads, and the links that it follows on the way. Replacing any of them changes what the path names.
///
/// A name that does not exist counts as a plain folder, which is what an output would make of it.
package struct PathTrail: Sendable {
  /// Absolute, and without `.`, `..` or links.
  package private(set) var end = "/"
  /// Each link's own place, spelled like `end`.
  package private(set) var links: [String] = []

  /// Follows a path from the working folder.
  package init(_ path: String) { follow(Path.resolve(path)) }

  /// The trail that goes on from this one's end.
  package func following(_ path: String) -> PathTrail {
    var trail = self
    trail.follow(path)
    return trail
  }

  private mutating func follow(_ path: String) {
    if Path.isAbsolute(path) { end = "/" }
    for name in Path.components(path) {
      let next = Path.resolve(name, in: end)
      if name == ".." {
        end = Path.split(end).folder
      } else if links.count < SymbolicLink.mostInOnePath, let target = try? SymbolicLink.target(atPath: next) {
        links.append(next)
        follow(target)
      } else {
        end = next
      }
    }
  }

}
