import FlipMedia
import FlipWire

/// The decoders of a preview's excerpt that has ended. The next excerpt continues with them, and so need not start
/// ffmpeg and seek.
struct PausedClips {
  private let setup: JobSetup
  private let player: ClipPlayer

  /// Nil for any other job, whose decoders end with it.
  init?(of job: LoadedJob) {
    guard job.setup.isExcerpt, job.setup.hasClips else { return nil }
    setup = job.setup
    player = job.clips
  }

  /// Nil unless the next job is an excerpt with the very same files.
  func player(for next: JobSetup) -> ClipPlayer? {
    let isSameJob = next.isExcerpt && next.assets == setup.assets && next.locations == setup.locations
    return isSameJob && areFilesUnchanged ? player : nil
  }

  /// A decoder checks its file only when it starts, and would read on in one that has since been written over.
  private var areFilesUnchanged: Bool {
    zip(setup.locations, setup.assets).allSatisfy { location, info in
      guard let location, location.path != nil, info.media != nil else { return true }
      return (try? AssetFile(location, stamp: info.stamp)) != nil
    }
  }
}
