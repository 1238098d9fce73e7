import Posix
import Synchronization

/// Ends a call that blocks on another thread, by hanging up its connection.
final class CallCanceller: Sendable {
  private struct State {
    var isCancelled = false
    /// It is weak so that the connection closes as soon as its call has ended.
    weak var socket: Descriptor?
  }

  private let state = Mutex(State())

  /// Takes the call's socket. If `interrupt` came first, the socket is hung up before a request is sent on it.
  func watch(_ socket: Descriptor) {
    state.withLock { state in
      state.socket = socket
      if state.isCancelled { socket.hangUp() }
    }
  }

  /// Makes the call's reads and writes fail, now and from now on. It does not block.
  func interrupt() {
    state.withLock { state in
      state.isCancelled = true
      state.socket?.hangUp()
    }
  }
}
