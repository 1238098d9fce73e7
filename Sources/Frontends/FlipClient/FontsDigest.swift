extension Client {
  /// The digest of the daemon's installed fonts.
  package func fontsDigest() throws -> String {
    let answer: [String: String] = try call("GET", ["fonts"]).decoded()
    return answer["digest"] ?? ""
  }
}
