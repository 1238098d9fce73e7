import FlipProtocol

extension Client {
  /// The digest of the daemon's installed fonts. Empty if it is of a release that does not tell.
  package func fontsDigest() throws -> String {
    do {
      let answer: [String: String] = try call("GET", ["fonts"]).decoded()
      return answer["digest"] ?? ""
    } catch let problem as Problem where problem.code == .notFound {
      return ""
    }
  }
}
