import COpenGL
import FlipPlanner
import Shaders

/// A fragment shader linked with `rectangle.vert`.
final class GLProgram {
  private struct Slot {
    /// Names are string literals, and comparing their addresses is quicker than comparing their text.
    let name: UnsafePointer<UInt8>
    let location: GLint
    var value = SIMD4<Float>.zero
  }

  /// A line of flipd's own shaders that starts with this declares constants that the vertex shader passes on.
  private static let givenPrefix = "given vec4 "
  private static let longestLog = 8192

  private let context: GLContext
  private let name: GLuint
  /// The constants that the vertex shader passes on.
  private let given: [String]
  private var slots: [Slot] = []

  /// Throws the compiler's log when the shader has a mistake.
  init(_ shader: Shader, in context: GLContext) throws {
    let gl = context.gl
    self.context = context
    name = gl.CreateProgram()
    given = shader.origin == .user ? [] : Self.givenNames(in: shader.source)
    let preamble = "#version 330 core\n" + shader.flags.map { "#define \($0)\n" }.joined()
    let constants = given.isEmpty ? "" : "#define CONSTANTS " + given.map { "EACH(\($0)) " }.joined() + "\n"
    try attach(preamble + constants + Shaders.rectangle, as: GL_VERTEX_SHADER)
    try attach(preamble + shader.source, as: GL_FRAGMENT_SHADER)
    gl.LinkProgram(name)
    try Self.check(name, GL_LINK_STATUS, status: gl.GetProgramiv, log: gl.GetProgramInfoLog)
  }

  deinit { context.gl.DeleteProgram(name) }

  func use() { context.gl.UseProgram(name) }

  /// Sends the values that have changed. The program must be in use.
  func set(_ uniforms: Uniforms) {
    for (uniform, exact) in uniforms.all {
      let index = slot(of: uniform)
      let value = SIMD4<Float>(exact)
      guard slots[index].location >= 0, slots[index].value != value else { continue }
      slots[index].value = value
      context.gl.Uniform4f(slots[index].location, value.x, value.y, value.z, value.w)
    }
  }

  /// The program must be in use.
  func set(sampler: String, unit: Int) {
    context.gl.Uniform1i(context.gl.GetUniformLocation(name, sampler), GLint(unit))
  }

  private func slot(of uniform: StaticString) -> Int {
    if let known = slots.firstIndex(where: { $0.name == uniform.utf8Start }) { return known }
    let text = uniform.description
    let location = context.gl.GetUniformLocation(name, given.contains(text) ? "set_" + text : text)
    // Two literals may have one text.
    if location >= 0, let known = slots.firstIndex(where: { $0.location == location }) { return known }
    slots.append(Slot(name: uniform.utf8Start, location: location))
    return slots.count - 1
  }

  private static func givenNames(in source: String) -> [String] {
    source.split(separator: "\n").filter { $0.hasPrefix(givenPrefix) }.flatMap { line in
      let list = line.dropFirst(givenPrefix.count).prefix { $0 != ";" }
      return list.split { $0 == "," || $0 == " " }.map(String.init)
    }
  }

  private func attach(_ source: String, as stage: Int32) throws {
    let gl = context.gl
    let shader = gl.CreateShader(GLenum(stage))
    defer { gl.DeleteShader(shader) }
    source.withCString { text in gl.ShaderSource(shader, 1, [text], nil) }
    gl.CompileShader(shader)
    try Self.check(shader, GL_COMPILE_STATUS, status: gl.GetShaderiv, log: gl.GetShaderInfoLog)
    gl.AttachShader(name, shader)
  }

  /// Throws the log of a shader or a program whose status under `key` is a failure.
  private static func check(
    _ object: GLuint, _ key: Int32, status: PFNGLGETSHADERIVPROC, log: PFNGLGETSHADERINFOLOGPROC
  ) throws {
    var result = GL_FALSE
    status(object, GLenum(key), &result)
    guard result == GL_FALSE else { return }
    var text = [GLchar](repeating: 0, count: longestLog)
    var length: GLsizei = 0
    log(object, GLsizei(text.count), &length, &text)
    let bytes = text.prefix(Int(length)).map(UInt8.init(bitPattern:))
    throw RenderError(.compilation, String(decoding: bytes, as: UTF8.self))
  }
}
