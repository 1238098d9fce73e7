import FlipEngine
import FlipProtocol
import Posix

/// All that the page shows, at one time.
struct Snapshot: Sendable {
  /// It rises with every reading of the job.
  var revision = 0
  var choice = Choice()
  var form = Form()
  /// Of the job's file.
  var text: [UInt8] = []
  var mistakes: [Diagnostic] = []
  var warnings: [Diagnostic] = []
  /// The last one that had no mistakes, and the revision that it is from.
  var scene: Scene?
  var sceneRevision = 0
  fileprivate var stamps = FileStamps()

  fileprivate mutating func take(_ loading: Loading) {
    revision += 1
    choice = loading.choice
    form = loading.form ?? form
    text = loading.text
    mistakes = loading.mistakes
    warnings = loading.warnings
    stamps = loading.stamps
    guard let new = loading.scene else { return }
    scene = new
    sceneRevision = revision
  }
}

/// Keeps up with the job's files and with the form. It looks only when it is asked, so with no page open it does nothing.
final class JobWatcher: Sendable {
  /// An editor takes several steps to save a file. It has this long for each, before the file counts as saved.
  private static let settlingSeconds = 0.04
  private static let mostSettlingRounds = 5

  private let sources: Sources
  private let preparer: Preparer
  private let latest = Monitor(Snapshot())
  /// Held through a reading. Frames of the last scene are drawn meanwhile.
  private let reading = Monitor(())

  init(_ sources: Sources, preparer: Preparer) {
    self.sources = sources
    self.preparer = preparer
  }

  /// With no look at the files.
  var snapshot: Snapshot { latest.value }

  /// Reads the job again if one of its files has changed.
  func refresh() -> Snapshot {
    reading.withLock { _ in
      let known = snapshot
      if known.revision > 0, known.stamps.renewed == known.stamps { return known }
      waitUntilSettled(known.stamps.renewed)
      return load(with: known.choice)
    }
  }

  func choose(_ choice: Choice) -> Snapshot { reading.withLock { _ in load(with: choice) } }

  private func waitUntilSettled(_ stamps: FileStamps) {
    var stamps = stamps
    for _ in 0..<Self.mostSettlingRounds {
      Host.sleep(seconds: Self.settlingSeconds)
      if exchange(&stamps, with: stamps.renewed) == stamps { return }
    }
  }

  private func load(with choice: Choice) -> Snapshot {
    let loading = Loading(sources, choice: choice, preparer: preparer)
    return latest.withLock { snapshot in
      snapshot.take(loading)
      return snapshot
    }
  }
}
