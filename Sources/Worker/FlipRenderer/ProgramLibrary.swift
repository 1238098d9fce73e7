import FlipPlanner

/// Compiles each shader when it is first needed.
final class ProgramLibrary {
  /// Users' shaders come and go with their jobs, so only the most recent are kept.
  private static let mostUserPrograms = 16

  private let context: GLContext
  private var builtIn: [(shader: Shader, program: GLProgram)] = []
  /// By their text, with the most recently used last.
  private var users: [(source: String, program: GLProgram)] = []

  init(context: GLContext) { self.context = context }

  /// Makes the shader's program the current one. Throws the compiler's log when it has a mistake.
  func use(_ shader: Shader) throws -> GLProgram {
    let program = try shader.origin == .user ? userProgram(shader) : builtInProgram(shader)
    program.use()
    return program
  }

  private func builtInProgram(_ shader: Shader) throws -> GLProgram {
    if let known = builtIn.first(where: { $0.shader === shader }) { return known.program }
    let program = try GLProgram(shader, in: context)
    builtIn.append((shader, program))
    return program
  }

  private func userProgram(_ shader: Shader) throws -> GLProgram {
    let known = users.firstIndex { $0.source == shader.source }.map { users.remove(at: $0).program }
    let program = try known ?? GLProgram(shader, in: context)
    users = users.suffix(Self.mostUserPrograms - 1) + [(shader.source, program)]
    return program
  }
}
