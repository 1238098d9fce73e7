import Posix

/// Who may see a preview: whoever has its URL, and asks under that very address.
///
/// Every user of the machine can read a browser's arguments. So the browser is started with a ticket in place of the
/// token, which this user can exchange for the page's address once.
package struct PreviewAuthorizer: Sendable {
  private static let usualPort: UInt16 = 80
  private static let root: UInt32 = 0

  /// 128 random bits from the system.
  private let token = Host.randomID() + Host.randomID()
  private let ticket = Host.randomID() + Host.randomID()
  private let isTicketUsed = Monitor(false)
  private let port: UInt16

  package init(port: UInt16) { self.port = port }

  /// The page's address.
  package var url: String { url(with: token) }
  /// The address that a browser is started with.
  package var ticketURL: String { url(with: ticket) }

  private func url(with secret: String) -> String { "http://\(LoopbackSocket.address):\(port)/\(secret)/" }

  /// What follows the token in a request's path. Nil when the request is to be refused.
  func route(ofPath path: String, headers: [String: String]) -> String? {
    route(ofPath: path, headers: headers, after: token)
  }

  /// Uses the ticket up, if the request has it and it is still good. `user` gives who asks, where that is known.
  func redeemsTicket(path: String, headers: [String: String], user: () -> UInt32?) -> Bool {
    guard route(ofPath: path, headers: headers, after: ticket) == "", !isTicketUsed.value else { return false }
    // Another user could be quicker than the browser. Root can read the token anyway, and may relay for the user.
    if let user = user(), user != Host.userID, user != Self.root { return false }
    return !isTicketUsed.withLock { exchange(&$0, with: true) }
  }

  /// Another `Host` is a site whose name has been pointed at this machine, and another `Origin` is another site's script.
  private func route(ofPath path: String, headers: [String: String], after secret: String) -> String? {
    let hosts = ["\(LoopbackSocket.address):\(port)"] + (port == Self.usualPort ? [LoopbackSocket.address] : [])
    guard let host = headers["host"], hosts.contains(host) else { return nil }
    if let origin = headers["origin"], origin != "http://" + host { return nil }
    let prefix = "/\(secret)/".utf8
    guard path.utf8.count >= prefix.count else { return nil }
    // Every byte is compared, so that the time taken says nothing of the secret.
    let difference = zip(path.utf8, prefix).reduce(0) { $0 | ($1.0 ^ $1.1) }
    return difference == 0 ? String(decoding: path.utf8.dropFirst(prefix.count), as: UTF8.self) : nil
  }
}
