/// Where a face lies on the canvas at one time.
package struct FaceOutline: Codable, Sendable {
  /// The JSON pointer of its layer.
  package let layer: String
  /// In the canvas's points, in order around the face.
  package let corners: [SIMD2<Double>]
}

extension Job {
  /// The faces that show at a time, in painting order. `imageSizes` and `recordings` are as for a `Timeline`.
  package func outlines(at time: Double, imageSizes: [SIMD2<Double>], recordings: Recordings = [:]) -> [FaceOutline] {
    // Posing keeps no names, but it passes a face's text on. So each face gets its layer's pointer as its text. The font
    // stays, since that is one of the job's assets.
    var named = self
    named.changeFaces { face, place in
      var text = face.text ?? Text("")
      text.string = place.layer
      face.text = text
    }
    let timeline = Timeline(named, imageSizes: imageSizes, recordings: recordings)
    return Self.outlines(of: timeline.pose(at: time).nodes, in: .identity)
  }

  /// `parent` takes a point of the nodes' parent to the canvas.
  private static func outlines(of nodes: [PosedNode], in parent: Matrix4) -> [FaceOutline] {
    nodes.flatMap(\.layers).flatMap { layer in
      let matrix = layer.matrix(toCanvasThrough: parent)
      let faces =
        switch layer.content {
        case .face(let face): [face]
        case .change(let change): [change.from, change.to]
        }
      let unitCorners: [SIMD2<Double>] = [[0, 0], [1, 0], [1, 1], [0, 1]]
      let corners = unitCorners.map { matrix * SIMD4(lowHalf: $0 * layer.size, highHalf: [0, 1]) }
      let inner = faces.flatMap { outlines(of: $0.sublayers, in: matrix) }
      // A face that reaches behind the viewer has no four corners on the canvas.
      guard let name = faces[0].text?.string, corners.allSatisfy({ $0.w > 0 }) else { return inner }
      return [FaceOutline(layer: name, corners: corners.map { $0.lowHalf / $0.w })] + inner
    }
  }
}
