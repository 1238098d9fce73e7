// Passes on the linear rasterizer that join the same pixels of the screen in two targets. With the blends of OpenGL, they
// do arithmetic on whole pictures at a fraction of the cost of a shader.
extension FramePlan {
  mutating func copy(_ areas: [PixelRect], from source: TargetID, to target: TargetID, blend: Blend, tint: RGBA = .one)
  {
    let program = tint == .one ? FlatProgram.copy : FlatProgram.tinted(tint)
    let input = Pass.Input(texture: .target(source), isNearest: true)
    let texture = SampledTexture(painting(in: source))
    let rectangles = areas.map { texture.fit($0, tangent: ScreenToSource().tangent(at: $0.centre), isCopy: true) }
    add(Pass(target: target, inputs: [input], program: program, blend: blend, rectangles: rectangles))
  }

  mutating func fill(_ areas: [PixelRect], of target: TargetID, with color: RGBA, blend: Blend) {
    add(Pass(target: target, program: FlatProgram.solid(color), blend: blend, rectangles: areas.map(Rectangle.init)))
  }
}
