/// Why the renderer cannot start, or cannot draw a frame.
package struct RenderError: Error, CustomStringConvertible {
  /// The kind of failure.
  package enum Cause: Sendable {
    case noContext
    /// A shader does not compile or link. The description is the compiler's log.
    case compilation
    case outOfMemory
    /// OpenGL refused a call.
    case failedCall
  }

  package let cause: Cause
  package let description: String
  /// The job's name for the user's shader that failed, if it was one.
  package internal(set) var shader: String?

  init(_ cause: Cause, _ description: String) {
    self.cause = cause
    self.description = description
  }
}
