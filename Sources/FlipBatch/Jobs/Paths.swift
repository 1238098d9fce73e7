import FlipEngine
import FlipScene
import Posix

extension Path {
  /// In lower case, and empty when there is none.
  static func fileExtension(_ path: String) -> String {
    split(path).name.split(separator: ".").dropFirst().last?.lowercased() ?? ""
  }

  /// The steps from a folder to a path. Both are canonical.
  static func relative(_ path: String, from folder: String) -> String {
    let (start, end) = (components(folder), components(split(path).folder))
    let shared = zip(start, end).prefix { $0.utf8.elementsEqual($1.utf8) }.count
    let steps = Array(repeating: "..", count: start.count - shared) + end.dropFirst(shared)
    return (steps + [split(path).name]).joined(separator: "/")
  }
}

extension PathPattern {
  /// The pattern with its folder made canonical, so that one output has one spelling.
  func anchored(in base: String) -> PathPattern {
    var pattern = resolved(in: base)
    let (folder, name) = Path.split(pattern.prefix)
    pattern.prefix = Path.resolve(name, in: Path.canonical(folder))
    return pattern
  }

  /// The deepest folder that holds all of its files.
  var folder: String { Path.split(prefix).folder }

  func relative(from folder: String) -> PathPattern {
    var pattern = self
    pattern.prefix = Path.relative(prefix, from: folder)
    return pattern
  }
}
