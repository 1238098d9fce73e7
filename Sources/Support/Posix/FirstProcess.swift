import Glibc

/// The duties of process 1, which flipd is in a container.
///
/// That process inherits every orphan, such as the ffmpeg of a worker that was killed, and has to reap it. And the
/// kernel drops each signal that it does not handle, so some commands could not be stopped.
package enum FirstProcess {
  /// The small init that podman uses. The package depends on it.
  private static let initProgram = "/usr/bin/catatonit"

  /// In process 1, becomes an init that runs this command as its child, and passes on signals and the exit status.
  /// Returns in any other process, and where there is no such init.
  package static func handOverToInit() {
    guard getpid() == 1 else { return }
    let start = [initProgram, "--", Host.executable].map { (word: String) in strdup(word) }
    let arguments = (1..<Int(CommandLine.argc)).map { CommandLine.unsafeArgv[$0] }
    execv(initProgram, start + arguments + [nil])
  }
}
