import Glibc

extension Descriptor {
  /// Drops all of a file's bytes, so that it can be written again from its start.
  package func empty() throws {
    try call { ftruncate(raw, 0) }
    try call { lseek(raw, 0, SEEK_SET) }
  }
}
