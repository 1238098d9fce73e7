import Glibc

/// A failed system call.
package struct SystemError: Error, Equatable, CustomStringConvertible {
  /// Its `errno`.
  package let number: Int32

  package init(_ number: Int32) { self.number = number }

  /// The C library's words, to go inside a sentence.
  package var description: String {
    let text = String(cString: strerror(number))
    return text.prefix(1).lowercased() + text.dropFirst()
  }

  package var isMissing: Bool { number == ENOENT }
  package var isDenied: Bool { number == EACCES || number == EPERM || number == EROFS }
  package var isBrokenPipe: Bool { number == EPIPE || number == ECONNRESET }
  package var isOutOfRoom: Bool { number == ENOSPC || number == EDQUOT }
  package var wouldBlock: Bool { number == EAGAIN }
}

/// Makes a call that returns -1 on failure, and makes it again when a signal interrupts it.
@discardableResult
func call<Result: FixedWidthInteger>(_ body: () -> Result) throws -> Result {
  while true {
    let result = body()
    if result != -1 { return result }
    if errno != EINTR { throw SystemError(errno) }
  }
}
