import Synchronization

/// A shader, with the values of its uniforms as typed properties.
package protocol Program: CustomStringConvertible {
  var shader: Shader { get }

  /// Sets each uniform's value under its name in the shader.
  func setUniforms(_ uniforms: inout Uniforms)
}

extension Program {
  package var description: String { shader.name }
}

/// The values of a program's uniforms, all of which are `vec4`. One that the shader lacks is ignored.
package struct Uniforms {
  package private(set) var all: [(name: StaticString, value: SIMD4<Double>)] = []

  package init() {}

  package mutating func removeAll() { all.removeAll(keepingCapacity: true) }

  mutating func set(_ name: StaticString, _ value: SIMD4<Double>) { all.append((name, value)) }

  mutating func set(_ name: StaticString, _ first: SIMD2<Double>, _ second: SIMD2<Double>) {
    set(name, SIMD4(lowHalf: first, highHalf: second))
  }
}

/// The text of a fragment shader, which is linked with `rectangle.vert`.
///
/// The executor compiles each instance of flipd's own shaders once, so those come from a `ShaderFamily`.
package final class Shader: Sendable {
  package enum Origin: Equatable, Sendable {
    /// One of flipd's, which only samples and multiplies. See `Llvmpipe`.
    case linear
    /// Any other of flipd's.
    case general
    /// A job's own. Its name is the job's path for it.
    case user
  }

  package let name: String
  package let origin: Origin
  package let source: String
  /// Macros that are defined before the source.
  package let flags: [String]

  init(_ name: String, origin: Origin, source: String, flags: [String] = []) {
    self.name = ([name] + flags.map { $0.lowercased() }).joined(separator: "+")
    self.origin = origin
    self.source = source
    self.flags = flags
  }
}

/// The forms of one of flipd's shaders, each of which is made when it is first asked for.
///
/// A family is a static constant, which is why it has a lock, although a worker plans on one thread.
final class ShaderFamily: Sendable {
  private let name: String
  private let origin: Shader.Origin
  private let source: String
  /// Every pass looks its shader up. There are so few that a search takes less time than hashing the flags would.
  private let forms = Mutex<[Shader]>([])

  init(_ name: String, origin: Shader.Origin = .general, source: String) {
    self.name = name
    self.origin = origin
    self.source = source
  }

  func shader(flags: [String]) -> Shader {
    forms.withLock { forms in
      if let known = forms.first(where: { $0.flags == flags }) { return known }
      let shader = Shader(name, origin: origin, source: source, flags: flags)
      forms.append(shader)
      return shader
    }
  }
}
