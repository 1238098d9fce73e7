/// A `preserve3D` layer of a job, as the limit `spaceCuts` sees it.
package struct SharedSpace {
  package let pointer: String
  package let id: String?
}

extension Job {
  /// For each `preserve3D` layer, how many of the layers in it are turned or animated. The others are parallel, and
  /// cannot cut each other.
  package var turnedLayersBySpace: [Int] {
    var counts: [Int] = []
    func walk(_ layers: [Layer]) {
      for layer in layers {
        if layer.preserve3D { counts.append(layer.turnedLayers(inTurned: false)) }
        walk(face: layer.front)
        if let back = layer.back { walk(face: back) }
        if let mask = layer.mask { walk([mask]) }
      }
    }
    func walk(face: Face) {
      walk(face.layers)
      for animation in face.animations {
        if let incoming = animation.face { walk(face: incoming) }
      }
    }
    walk(layers)
    return counts
  }

  /// The job's `preserve3D` layers, each before those inside it.
  private var sharedSpaces: [SharedSpace] {
    var found: [SharedSpace] = []
    var job = self
    Self.visitSpaces(in: &job.layers, at: "") { layer, pointer in
      found.append(SharedSpace(pointer: pointer, id: layer.id))
    }
    return found
  }

  /// The space with which the job starts to fail a test, when the spaces after it are flattened.
  /// A posed frame does not say which layers it came from, so this is how a refusal finds its layer.
  package func firstSharedSpace(failing fails: (Job) -> Bool) -> SharedSpace? {
    var suspects = sharedSpaces[...]
    while suspects.count > 1 {
      let middle = suspects.startIndex + suspects.count / 2
      var job = self
      var index = 0
      Self.visitSpaces(in: &job.layers, at: "") { layer, _ in
        layer.preserve3D = index < middle
        index += 1
      }
      suspects = fails(job) ? suspects[..<middle] : suspects[middle...]
    }
    return suspects.first
  }

  private static func visitSpaces(in layers: inout [Layer], at parent: String, _ visit: (inout Layer, String) -> Void) {
    func walk(_ layer: inout Layer, _ pointer: String) {
      if layer.preserve3D { visit(&layer, pointer) }
      walk(&layer.front, pointer)
      if var back = layer.back {
        walk(&back, pointer + "/back")
        layer.back = back
      }
      if var mask = layer.mask {
        walk(&mask, pointer + "/mask")
        layer.mask = mask
      }
    }
    func walk(_ face: inout Face, _ pointer: String) {
      visitSpaces(in: &face.layers, at: pointer, visit)
      for index in face.animations.indices {
        guard var incoming = face.animations[index].face else { continue }
        walk(&incoming, "\(pointer)/animations/\(index)/face")
        face.animations[index].face = incoming
      }
    }
    for index in layers.indices { walk(&layers[index], "\(parent)/layers/\(index)") }
  }
}

extension Layer {
  fileprivate func turnedLayers(inTurned: Bool) -> Int {
    var count = 0
    for layer in front.layers {
      let isTurned = inTurned || layer.mayTurn
      if layer.preserve3D {
        count += layer.turnedLayers(inTurned: isTurned)
      } else if isTurned {
        count += 1
      }
    }
    return count
  }

  private var mayTurn: Bool {
    placement.rotateX != nil || placement.rotateY != nil || transform != nil || !front.animations.isEmpty
  }
}
