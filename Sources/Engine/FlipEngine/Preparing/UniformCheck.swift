import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire

extension Job {
  /// Holds each shader transition's uniforms against those that its file declares.
  func uniformMistakes(given infos: [Asset: AssetInfo]) -> [Problem] {
    var problems: [Problem] = []
    forEachFace { face, pointer in
      for (index, animation) in face.animations.enumerated() {
        guard case .shader(let path, let given) = animation.transition else { continue }
        guard let declared = infos[Asset(.shader, path)]?.uniforms else { continue }
        for name in Set(given.keys).union(declared.keys).sorted() {
          guard let complaint = Self.complaint(about: name, value: given[name], declared: declared) else { continue }
          let place = "\(pointer)/animations/\(index)/transition/uniforms/\(JSON.pointerStep(name))"
          problems.append(Problem(.invalidJob, complaint, pointer: place))
        }
      }
    }
    return problems
  }

  /// Nil when the value suits the uniform. `declared` says how many numbers each uniform takes.
  private static func complaint(about name: String, value: Transition.Uniform?, declared: [String: Int]) -> String? {
    guard let count = declared[name] else {
      let advice = declared.isEmpty ? "" : Suggestion.advice(for: name, among: declared.keys.sorted())
      return "the shader has no such uniform" + advice
    }
    if count == AssetInfo.numbersOfSampler {
      if case .image = value { return nil }
      return "the shader's sampler \"\(name)\" needs the path of an image"
    }
    switch value {
    case nil: return nil
    case .numbers(let numbers) where numbers.count == count: return nil
    default: return "this uniform takes \(count == 1 ? "one number" : "a list of \(count) numbers")"
    }
  }
}
