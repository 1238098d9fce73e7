import CPosix
import Glibc

/// Makes Unix sockets. Each call throws a `SystemError`.
package enum UnixSocket {
  /// The longest path that a socket's address holds.
  package static let longestPath = 107
  /// How many connections may wait to be accepted.
  private static let backlog: Int32 = 4096

  package static func connect(to path: String) throws -> Descriptor {
    let socket = try stream()
    try withAddress(path) { Glibc.connect(socket.raw, $0, $1) }
    return socket
  }

  /// Makes a socket's file with these permissions. The path must be free.
  package static func listen(at path: String, mode: UInt32) throws -> Descriptor {
    let socket = try stream()
    try withAddress(path) { bind(socket.raw, $0, $1) }
    // Nobody can connect before `listen`, so the mode is never too wide.
    try call { chmod(FileName.cString(path), mode) }
    try call { Glibc.listen(socket.raw, backlog) }
    return socket
  }

  /// Two connected sockets that keep packets whole and can carry descriptors.
  package static func packetPair() throws -> (Descriptor, Descriptor) {
    var ends: [Int32] = [-1, -1]
    try call { socketpair(AF_UNIX, Int32(SOCK_SEQPACKET.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) }
    return (Descriptor(owning: ends[0]), Descriptor(owning: ends[1]))
  }

  private static func stream() throws -> Descriptor {
    Descriptor(owning: try call { socket(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0) })
  }

  private static func withAddress(_ path: String, _ body: (UnsafePointer<sockaddr>, socklen_t) -> Int32) throws {
    let name = FileName.bytes(path)
    guard name.count <= longestPath else { throw SystemError(ENAMETOOLONG) }
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: name) }
    _ = try withUnsafePointer(to: address) { pointer in
      try pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { generic in
        try call { body(generic, socklen_t(MemoryLayout<sockaddr_un>.size)) }
      }
    }
  }
}

extension Descriptor {
  /// The user at the other end of a Unix socket.
  package func peerUser() throws -> UInt32 {
    var user = uid_t()
    try call { flipd_peer_uid(raw, &user) }
    return user
  }

  /// Ends a connection in both directions. The descriptor stays open.
  package func hangUp() { shutdown(raw, Int32(SHUT_RDWR)) }

  /// Whether the other end has closed the connection.
  package var hasHungUp: Bool {
    var entry = pollfd(fd: raw, events: 0, revents: 0)
    return poll(&entry, 1, 0) > 0
  }

  /// Sends bytes on a stream socket, and raises no SIGPIPE in a program that has not ignored it.
  package func send(_ bytes: [UInt8]) throws {
    var rest = bytes[...]
    while !rest.isEmpty {
      let sent = try rest.withUnsafeBytes { part in try call { flipd_send(raw, part.baseAddress, part.count, nil, 0) } }
      rest.removeFirst(sent)
    }
  }

  /// Sends one packet with at most two descriptors.
  package func send(packet: [UInt8], attaching files: [Descriptor]) throws {
    let count = Int32(min(files.count, FLIPD_MOST_ATTACHED))
    _ = try withExtendedLifetime(files) {
      try call { flipd_send(raw, packet, packet.count, files.map(\.raw), count) }
    }
  }

  /// The next packet, which is empty when the peer has gone. Nil when `waiting` is false and there is none.
  package func receivePacket(capacity: Int, waiting: Bool) throws -> (bytes: [UInt8], files: [Descriptor])? {
    var files = [Int32](repeating: -1, count: FLIPD_MOST_ATTACHED)
    do {
      let bytes = try [UInt8](unsafeUninitializedCapacity: capacity) { buffer, length in
        length = try call {
          flipd_receive(raw, buffer.baseAddress, capacity, &files, waiting ? 0 : Int32(MSG_DONTWAIT))
        }
      }
      return (bytes, files.filter { $0 >= 0 }.map(Descriptor.init(owning:)))
    } catch let error as SystemError where error.wouldBlock {
      return nil
    }
  }
}
