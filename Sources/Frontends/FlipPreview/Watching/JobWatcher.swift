import FlipEngine
import FlipProtocol
import Posix

/// All that the page shows, at one time.
struct Snapshot: Sendable {
  /// It rises with every reading of the job.
  var revision = 0
  var choice = FormSelection()
  var form = InputForm()
  /// The bytes of the job's file.
  var text: [UInt8] = []
  var hasViewsColumn = false
  var mistakes: [Diagnostic] = []
  var warnings: [Diagnostic] = []
  /// The last job that had no mistakes, and the revision that it is from.
  var scene: DrawableJob?
  var sceneRevision = 0
  fileprivate var stamps = FileStamps()

  fileprivate mutating func take(_ attempt: LoadAttempt) {
    revision += 1
    choice = attempt.choice
    form = attempt.form ?? form
    text = attempt.text
    hasViewsColumn = attempt.hasViewsColumn
    mistakes = attempt.mistakes
    warnings = attempt.warnings
    stamps = attempt.stamps
    guard let new = attempt.scene else { return }
    scene = new
    sceneRevision = revision
  }
}

/// Reads the job again when its files or the form change.
///
/// It has no thread. The server's connection threads call it, and it looks at the files only then, so with no page open
/// it does nothing.
final class JobWatcher: Sendable {
  /// An editor takes several steps to save a file. It has this long for each, before the file counts as saved.
  private static let settlingSeconds = 0.04
  private static let mostSettlingRounds = 5

  private let sources: PreviewInputs
  private let engine: Engine
  private let preparer: Preparer
  private let latest = Monitor(Snapshot())
  /// Held through a reading. Frames of the last scene are drawn meanwhile.
  private let reading = Monitor(())

  init(_ sources: PreviewInputs, engine: Engine, preparer: Preparer) {
    self.engine = engine
    self.sources = sources
    self.preparer = preparer
  }

  /// The latest snapshot, without checking whether a file has changed.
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

  func choose(_ choice: FormSelection) -> Snapshot { reading.withLock { _ in load(with: choice) } }

  private func waitUntilSettled(_ stamps: FileStamps) {
    var stamps = stamps
    for _ in 0..<Self.mostSettlingRounds {
      Host.sleep(seconds: Self.settlingSeconds)
      if exchange(&stamps, with: stamps.renewed) == stamps { return }
    }
  }

  private func load(with choice: FormSelection) -> Snapshot {
    let attempt = LoadAttempt(sources, choice: choice, engine: engine, preparer: preparer)
    return latest.withLock { snapshot in
      snapshot.take(attempt)
      return snapshot
    }
  }
}
