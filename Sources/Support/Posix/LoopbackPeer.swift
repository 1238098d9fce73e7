import Glibc

extension Descriptor {
  /// Places in a line of /proc/net/tcp.
  private enum SocketField {
    static let ownAddress = 1
    static let otherAddress = 2
    static let user = 7
  }

  /// The user at the other end of a TCP connection that a `LoopbackSocket` has accepted. Nil when Linux does not list
  /// that end, as for a browser of Windows that talks to WSL.
  package func loopbackPeerUser() -> UInt32? {
    guard let own = listedAddress(by: getsockname), let peer = listedAddress(by: getpeername) else { return nil }
    // An IPv6 socket can reach an IPv4 address too, and is listed with a prefix before that address.
    for table in ["/proc/net/tcp", "/proc/net/tcp6"] {
      let text = String(decoding: (try? Descriptor.reading(table).readAll()) ?? [], as: UTF8.self)
      for line in text.split(separator: "\n") {
        let fields = line.split(separator: " ")
        guard fields.count > SocketField.user else { continue }
        if fields[SocketField.ownAddress].hasSuffix(peer), fields[SocketField.otherAddress].hasSuffix(own) {
          return UInt32(fields[SocketField.user])
        }
      }
    }
    return nil
  }

  /// One end's address as /proc writes it, such as `0100007F:1F90`.
  private func listedAddress(
    by ask: (Int32, UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Int32
  ) -> String? {
    var place = sockaddr_in()
    var length = socklen_t(MemoryLayout<sockaddr_in>.size)
    let result = withUnsafeMutablePointer(to: &place) { pointer in
      pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { ask(raw, $0, &length) }
    }
    guard result == 0, place.sin_family == AF_INET else { return nil }
    return place.sin_addr.s_addr.paddedHex + ":" + UInt16(bigEndian: place.sin_port).paddedHex
  }
}

extension FixedWidthInteger {
  fileprivate var paddedHex: String {
    let digits = String(self, radix: 16, uppercase: true)
    return String(repeating: "0", count: Self.bitWidth / 4 - digits.count) + digits
  }
}
