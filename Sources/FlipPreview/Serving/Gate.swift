import Posix

/// Who may see a preview: whoever has its URL, and asks under that very address.
package struct Gate: Sendable {
  private static let usualPort: UInt16 = 80

  /// 128 random bits from the system.
  private let token = Host.randomID() + Host.randomID()
  private let port: UInt16

  package init(port: UInt16) { self.port = port }

  /// The page's address.
  package var url: String { "http://\(LoopbackSocket.address):\(port)/\(token)/" }

  /// What follows the token in a request's path. Nil when the request is to be refused.
  ///
  /// Another `Host` is a site whose name has been pointed at this machine, and another `Origin` is another site's script.
  func route(ofPath path: String, headers: [String: String]) -> String? {
    let hosts = ["\(LoopbackSocket.address):\(port)"] + (port == Self.usualPort ? [LoopbackSocket.address] : [])
    guard let host = headers["host"], hosts.contains(host) else { return nil }
    if let origin = headers["origin"], origin != "http://" + host { return nil }
    let prefix = "/\(token)/".utf8
    guard path.utf8.count >= prefix.count else { return nil }
    // Every byte is compared, so that the time taken says nothing of the token.
    let difference = zip(path.utf8, prefix).reduce(0) { $0 | ($1.0 ^ $1.1) }
    return difference == 0 ? String(decoding: path.utf8.dropFirst(prefix.count), as: UTF8.self) : nil
  }
}
