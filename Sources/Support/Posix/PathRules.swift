import CPosix
import Glibc

/// Which files a job may reach, so that a daemon's client cannot read or write outside the allowed folders.
///
/// The rules act as a path is opened, one name at a time, so that neither `..` nor a link that is swapped in later can
/// lead outside. (`openat2` would do this, but hardened systemd units block it.) Folders are known by device and inode,
/// and not by path. It is an immutable value, which any thread may use, and which is sent to the workers with each job.
package struct PathRules: Codable, Hashable, Sendable {
  /// What the rules throw. Any other failure is a `SystemError`.
  package enum Refusal: Error { case outside, notAFile }

  /// Nil allows every folder.
  package let roots: [FileStatus.Node]?
  package let hidden: [FileStatus.Node]

  package static let anywhere = PathRules(rootNodes: nil, hiddenNodes: [])

  package var isConfined: Bool { roots != nil }

  /// Rules whose folders have been looked up already, as by another process.
  package init(rootNodes: [FileStatus.Node]?, hiddenNodes: [FileStatus.Node]) {
    roots = rootNodes
    hidden = hiddenNodes
  }

  /// Allows what lies below `roots`, or everything if that is nil, but nothing below `hidden`. All must exist.
  package init(roots: [String]?, hiding hidden: [String]) throws {
    self.roots = try roots?.map { try Folder(path: $0).node() }
    self.hidden = try hidden.map { try Folder(path: $0).node() }
  }

  /// The same rules, which also allow what lies below one more folder.
  package func allowing(_ folder: FileStatus.Node) -> PathRules {
    PathRules(rootNodes: roots.map { $0 + [folder] }, hiddenNodes: hidden)
  }

  /// Opens a regular file. A FIFO or a device is refused before it is opened, since opening one can block or act.
  package func openFile(_ path: String) throws -> Descriptor {
    let place = try self == .anywhere ? .open(path, flags: FLIPD_O_PATH) : walk(path, missing: .fail)
    guard try place.status().kind == .file else { throw Refusal.notAFile }
    return try .reading(place.procPath)
  }

  /// Opens a folder, and makes what is missing of it.
  package func makeFolder(_ path: String) throws -> Folder {
    self == .anywhere ? try Folder.make(path) : Folder(try walk(path, missing: .make))
  }

  /// Opens a folder that exists.
  package func openFolder(_ path: String) throws -> Folder { Folder(try walk(path, missing: .fail)) }

  /// The folder, or else the deepest part of it that exists, in which `makeFolder` would begin.
  package func nearestFolder(_ path: String) throws -> Folder {
    let place = try walk(path, missing: .stop)
    guard try place.status().kind == .folder else { throw SystemError(ENOTDIR) }
    return Folder(place)
  }

  /// Explains a path that is missing because a file was named in some older encoding. It looks where the path stops
  /// existing for a name that is not UTF-8, but has the same ASCII letters as the wanted one.
  package func misencodedName(for path: String) -> String? {
    let (folder, name) = Path.split(path)
    guard folder != path else { return nil }
    guard let names = try? openFolder(folder).names() else { return misencodedName(for: folder) }
    let letters = name.utf8.filter(UTF8.isASCII)
    guard letters.count < name.utf8.count, !names.contains(name) else { return nil }
    return names.filter { !FileName.isUTF8($0) && $0.utf8.filter(UTF8.isASCII) == letters }.min()
  }

  /// What a walk does at a name that does not exist.
  private enum Missing { case fail, make, stop }

  /// A folder on the way, or the file at the end.
  private struct Step {
    let place: Descriptor
    let isAllowed: Bool

    /// Opens a name in this folder. A link is opened itself, and not followed.
    func open(_ name: String) throws -> Descriptor { try .open(name, in: place, flags: FLIPD_O_PATH | O_NOFOLLOW) }
  }

  /// Opens each name in the folder before it, and follows links itself. `..` goes back along the trail, and never
  /// through the file system.
  private func walk(_ path: String, missing: Missing) throws -> Descriptor {
    let top = try Descriptor.open("/", flags: FLIPD_O_PATH)
    let topNode = try top.status().node
    var trail = [Step(place: top, isAllowed: roots?.contains(topNode) ?? true)]
    var here: Step { trail[trail.count - 1] }
    var rest = Array(Path.components(Path.resolve(path)).reversed())
    var links = 0
    do {
      guard path.utf8.count < PATH_MAX else { throw SystemError(ENAMETOOLONG) }
      while let name = rest.popLast() {
        if name == ".." {
          if trail.count > 1 { trail.removeLast() }
          continue
        }
        let next: Descriptor
        do {
          next = try here.open(name)
        } catch let error as SystemError where error.isMissing && missing != .fail {
          guard here.isAllowed else { throw Refusal.outside }
          if missing == .stop {
            if Self.skipExcursion(&rest) { continue }
            break
          }
          try Folder(here.place).makeChild(name)
          next = try here.open(name)
        }
        let status = try next.status()
        if status.kind == .link {
          links += 1
          guard links <= SymbolicLink.mostInOnePath else { throw SystemError(ELOOP) }
          let target = try SymbolicLink.target(of: next)
          if Path.isAbsolute(target) { trail.removeLast(trail.count - 1) }
          rest += Path.components(target).reversed()
        } else {
          guard !hidden.contains(status.node) else { throw Refusal.outside }
          trail.append(Step(place: next, isAllowed: here.isAllowed || roots?.contains(status.node) == true))
        }
      }
    } catch  where !here.isAllowed {
      // The real cause would tell what exists outside the roots.
      throw Refusal.outside
    }
    guard here.isAllowed else { throw Refusal.outside }
    return here.place
  }

  /// After a missing folder, drops the names up to the `..` that leaves it again. False when the path stays in it.
  private static func skipExcursion(_ rest: inout [String]) -> Bool {
    var depth = 1
    while depth > 0, let name = rest.popLast() { depth += name == ".." ? -1 : 1 }
    return depth == 0
  }
}
