import Glibc

/// A TCP socket that listens on 127.0.0.1, and so only to this machine.
package struct LoopbackSocket: Sendable {
  package static let address = "127.0.0.1"
  private static let backlog: Int32 = 128

  package let descriptor: Descriptor
  package let port: UInt16

  /// With port 0, the system picks a free one. Throws a `SystemError`.
  package init(port wanted: UInt16) throws {
    let socket = Descriptor(
      owning: try call { Glibc.socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0) })
    // Otherwise the port would stay taken for a minute after the last process that used it.
    var isOn: Int32 = 1
    try call { setsockopt(socket.raw, SOL_SOCKET, SO_REUSEADDR, &isOn, socklen_t(MemoryLayout<Int32>.size)) }
    var place = sockaddr_in()
    place.sin_family = sa_family_t(AF_INET)
    place.sin_port = wanted.bigEndian
    place.sin_addr.s_addr = inet_addr(Self.address)
    var length = socklen_t(MemoryLayout<sockaddr_in>.size)
    try withUnsafeMutablePointer(to: &place) { pointer in
      try pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { generic in
        try call { bind(socket.raw, generic, length) }
        try call { listen(socket.raw, Self.backlog) }
        try call { getsockname(socket.raw, generic, &length) }
      }
    }
    descriptor = socket
    port = UInt16(bigEndian: place.sin_port)
  }
}
