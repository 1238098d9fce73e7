import Glibc

/// What `PathRules` and `PathTrail` share, since both follow links one at a time.
enum SymbolicLink {
  /// Linux gives up on a path after this many links.
  static let mostInOnePath = 40

  /// What the link at a path holds. Throws if there is no link there.
  static func target(atPath path: String) throws -> String { try target(of: path, in: AT_FDCWD) }

  /// What a link holds that was itself opened, with `O_PATH` and `O_NOFOLLOW`.
  static func target(of link: Descriptor) throws -> String { try target(of: "", in: link.raw) }

  private static func target(of name: String, in place: Int32) throws -> String {
    try withUnsafeTemporaryAllocation(of: CChar.self, capacity: Int(PATH_MAX)) { buffer in
      guard let start = buffer.baseAddress else { throw SystemError(ENOMEM) }
      let length = try call { readlinkat(place, FileName.cString(name), start, buffer.count) }
      return FileName.text(bytes: buffer[..<length].map(UInt8.init(bitPattern:)))
    }
  }
}
