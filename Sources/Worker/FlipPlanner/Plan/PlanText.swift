// A plan as text, for tests and for whoever wants to see how a frame is painted.
extension FramePlan: CustomStringConvertible {
  package var description: String {
    let textures = textures
    func name(_ id: TargetID) -> String { "\(self[id].kind) \(id.index)" }
    func name(_ input: Pass.Input) -> String {
      switch input.texture {
      case .target(let id): name(id)
      case .picture(let texture): "texture \(textures.firstIndex(of: texture) ?? 0)"
      }
    }
    func line(_ step: Step) -> String {
      switch step {
      case .draw(let pass):
        let inputs = pass.inputs.isEmpty ? "" : " of " + pass.inputs.map(name).joined(separator: ", ")
        let places = Self.summary(of: pass.rectangles.map(\.area))
        return "draw \(pass.program)\(inputs) into \(name(pass.target)), \(pass.blend): \(places)"
      case .readBack(let readback):
        let turn = readback.isTransposed ? ", transposed" : ""
        return "read back \(name(readback.target))\(turn): \(Self.summary(of: readback.runs))"
      }
    }
    let targetLines = targets.enumerated().map { index, target in
      "\(name(TargetID(index: index))): \(PixelRect(corner: target.corner, size: target.size))"
    }
    let textureLines = textures.enumerated().map { "texture \($0): \($1)" }
    let copyLines = directCopies.map { "copy directly from \($0.picture.key): \(Self.summary(of: $0.runs))" }
    return (targetLines + textureLines + steps.map(line) + copyLines).joined(separator: "\n")
  }

  private static func summary(of areas: [PixelRect]) -> String {
    let count = areas.count == 1 ? "1 rectangle" : "\(areas.count) rectangles"
    let bounds = areas.reduce(PixelRect.empty) { $0.union($1) }
    return "\(count) in \(bounds)"
  }
}

extension PixelRect: CustomStringConvertible {
  package var description: String { "\(width)×\(height) at \(left),\(top)" }
}

extension PictureTexture: CustomStringConvertible {
  package var description: String {
    let turn = spec.isTransposed ? ", transposed" : ""
    let softening = spec.prefiltered.weights
    let level = spec.prefiltered.level
    return "\(picture.key), level \(level.x),\(level.y), softened by \(softening.x),\(softening.y)\(turn)"
  }
}

extension Blend: CustomStringConvertible {
  package var description: String {
    let name =
      switch targetFactor {
      case .zero: "replace"
      case .one: "add"
      case .oneMinusAlpha: "over"
      case .oneMinusWeight: "mix"
      case .oneMinusColor: "screen"
      case .alpha: "mask"
      }
    if sourceFactor != .weight { return "\(isSubtracted ? "subtract" : name) × \(sourceFactor)" }
    return weight == .one ? name : "\(name) × \(weight.hexadecimal)"
  }
}

extension RGBA {
  /// As in CSS, but premultiplied.
  var hexadecimal: String {
    indices.reduce("#") { text, channel in
      let byte = Int(flooring: self[channel].clamped(from: 0, to: 1) * Double(UInt8.max) + 0.5)
      return text + ("0" + String(byte, radix: 16)).suffix(2)
    }
  }
}
