extension ChildProcess.Exit {
  /// ffmpeg catches SIGTERM and SIGINT, and then ends with this status.
  private static let statusOfInterruptedFFmpeg = ChildProcess.Exit.status(255)

  /// Whether a signal brought this end of an ffmpeg or an ffprobe.
  package var isKillOfFFmpeg: Bool {
    if case .signal = self { true } else { self == Self.statusOfInterruptedFFmpeg }
  }
}
