extension FramePlan {
  /// Draws a few pixels with each program and blend that most jobs need, which has llvmpipe compile them.
  package static var warmUp: FramePlan {
    var plan = FramePlan()
    let area = PixelRect(size: [8, 8])
    let source = plan.paintOffscreen(FlatFace(size: area.size, group: Group(drawings: [])))
    let target = plan.add(RenderTarget.scratch(holding: area))
    func draw(_ program: any Program, _ blend: Blend, isNearest: Bool = false) {
      let input = Pass.Input(texture: .target(source.target), isNearest: isNearest)
      plan.add(Pass(target: target, inputs: [input], program: program, blend: blend, rectangles: [Rectangle(area)]))
    }
    let shaded = Blend(targetFactor: .zero, weight: .one / 2)
    let faded = Blend(targetFactor: .oneMinusWeight, weight: .one / 2)
    for blend in [.replace, shaded, faded] { draw(FlatProgram.copy, blend) }
    draw(FlatProgram.copy, .replace, isNearest: true)
    let drawing = Drawing(kind: .fill(Fill()), shape: Shape(area), bounds: area)
    for sampling in [Sampling(), Sampling(source: .painting(source)), Sampling(screen: source)] {
      draw(FaceProgram(Fill(), of: drawing, sampling: sampling, isEdge: true), .over, isNearest: sampling.isScreen)
    }
    return plan
  }
}
