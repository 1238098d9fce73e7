/// What libjpeg found wrong with a file. libvips and TurboJPEG pass on only its words, which are read here alone.
enum JPEGComplaint: Equatable {
  /// An oddity of real cameras and editors that leaves the picture whole.
  case quirk
  /// A scan's data ends before its pixels do.
  case ranOutOfData
  /// Any other complaint.
  case other

  /// More bytes left over at the end of a scan mean that the scan's data is corrupt.
  private static let mostHarmlessStrayBytes = 16
  /// The segments whose contents are often a little off.
  private static let quirkySegments: Set<Substring> = ["SOS", "JFIF", "Adobe"]

  init(words message: String) {
    let words = message.split(separator: " ")
    if let index = words.firstIndex(of: "extraneous") {
      // It reads "… 20 extraneous bytes before marker 0xd9".
      let count = Int(words[max(index - 1, 0)]) ?? .max
      let isLost = count > Self.mostHarmlessStrayBytes && Self.endsScanData(marker: words[words.count - 1])
      self = isLost ? .other : .quirk
    } else if words.contains(where: Self.quirkySegments.contains) {
      self = .quirk
    } else if message.contains("premature end") || message.contains("instead of RST") {
      self = .ranOutOfData
    } else {
      self = .other
    }
  }

  /// The restart markers and the end of the image lie from 0xd0 to 0xd9.
  private static func endsScanData(marker: Substring) -> Bool {
    marker.hasPrefix("0xd") && marker.last?.isNumber == true
  }
}
