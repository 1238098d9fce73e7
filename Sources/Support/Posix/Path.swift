import Glibc

/// Paths as bytes. `Character` would join a slash with a combining mark after it.
package enum Path {
  private static let slash = UInt8(ascii: "/")

  /// The working folder, or the root if that has been deleted.
  package static var current: String {
    guard let path = getcwd(nil, 0) else { return "/" }
    defer { free(path) }
    return FileName.text(path)
  }

  package static func isAbsolute(_ path: String) -> Bool { path.utf8.first == slash }

  /// Whether a path that a user typed means standard output. A flag that was not given does not.
  package static func isStandardOutput(_ path: String?) -> Bool { path == "-" || path == "/dev/stdout" }

  /// A path as seen from `base`. It only joins the two, and does not look at the disk.
  package static func resolve(_ path: String, in base: @autoclosure () -> String = current) -> String {
    if isAbsolute(path) { return path }
    let base = base()
    return base.utf8.last == slash ? base + path : base + "/" + path
  }

  /// The names in a path, with `..` but without `.`.
  package static func components(_ path: String) -> [String] {
    path.utf8.split(separator: slash).map { String(decoding: $0, as: UTF8.self) }.filter { $0 != "." }
  }

  /// The parts before and after the last slash. The folder of a bare name is `.`.
  package static func split(_ path: String) -> (folder: String, name: String) {
    let bytes = path.utf8
    guard let last = bytes.lastIndex(of: slash) else { return (".", path) }
    let folder = String(decoding: bytes[..<last], as: UTF8.self)
    let name = String(decoding: bytes[bytes.index(after: last)...], as: UTF8.self)
    return (folder.isEmpty ? "/" : folder, name)
  }

  /// The absolute path without `.`, `..` or links, as far as it exists.
  ///
  /// A link that leads to no file on a disk keeps its own name, as /dev/stdin does for a pipe. `PathTrail` follows it.
  package static func canonical(_ path: String) -> String {
    if !path.utf8.contains(0), let real = realpath(FileName.cString(path), nil) {
      defer { free(real) }
      return FileName.text(real)
    }
    let (folder, name) = split(resolve(path))
    let parent = folder == "/" ? folder : canonical(folder)
    switch name {
    case "..": return split(parent).folder
    case ".", "": return parent
    default: return resolve(name, in: parent)
    }
  }

  /// The path with only its folder made canonical. Its last name stays, even if that is a link.
  package static func inCanonicalFolder(_ path: String) -> String {
    let (folder, name) = split(path)
    return resolve(name, in: canonical(folder))
  }

  package static func exists(_ path: String) -> Bool { (try? FileStatus(path: path)) != nil }

  package static func isExecutable(_ path: String) -> Bool {
    access(FileName.cString(path), X_OK) == 0 && (try? FileStatus(path: path))?.kind == .file
  }

  /// Looks a program up in `$PATH`.
  package static func program(named name: String) -> String? {
    let folders = Host.environment("PATH") ?? "/usr/local/bin:/usr/bin:/bin"
    let candidates = folders.split(separator: ":").map { resolve(name, in: resolve(String($0))) }
    return candidates.first(where: isExecutable)
  }
}

extension Path {
  /// In lower case, and empty when there is none.
  package static func fileExtension(_ path: String) -> String {
    split(path).name.split(separator: ".").dropFirst().last?.lowercased() ?? ""
  }
}
