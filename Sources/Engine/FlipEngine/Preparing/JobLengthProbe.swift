import FlipScene
import Posix

/// Plans jobs for a client or a batch, which has to know a job's files before any engine has seen it.
///
/// A job with no `duration` may last as long as its clips, its books or the lines that it reveals. Where that decides which files it writes, a worker of this
/// probe's own measures them. It is started only then, and ends with the process.
package final class JobLengthProbe: Sendable {
  private let limits: Limits
  private let preparer = Monitor<Preparer?>(nil)

  package init(limits: Limits) { self.limits = limits }

  /// The job with all of its inputs named, and with plans that name all of its files.
  ///
  /// A clip that cannot be measured leaves it as it is. Whoever runs the job tells what is wrong with it, and a
  /// daemon may be able to read what this process cannot.
  package func completing(_ asked: ReadJob) throws(Problem) -> ReadJob {
    var read = asked
    do {
      try read.listPageFolders(through: Access())
      if needsLength(read) { read = try measured(read) }
    } catch {
      throw read.map.trace(error)
    }
    return read
  }

  /// Whether the job's files depend on how long it is.
  private func needsLength(_ read: ReadJob) -> Bool {
    // A batch's gallery makes its pictures of raw output from the number of frames.
    read.plans.contains { $0.frames.awaitsLength && ($0.layout == .separate || $0.format.isRaw) }
  }

  private func measured(_ asked: ReadJob) throws(Problem) -> ReadJob {
    guard let (recordings, partCounts) = try? startedPreparer().lengths(in: asked) else { return asked }
    var read = asked
    read.job.note(partCounts: partCounts)
    try read.plan(with: recordings)
    return read
  }

  private func startedPreparer() throws -> Preparer {
    try preparer.withLock { known in
      let preparer = try known ?? Preparer(engine: Engine(Engine.Options(workers: 1, limits: limits)))
      known = preparer
      return preparer
    }
  }
}
