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
        for page in layer.book?.shownFaces ?? [] { walk(face: page) }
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
    job.changeSpaces { layer, pointer in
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
      job.changeSpaces { layer, _ in
        layer.preserve3D = index < middle
        index += 1
      }
      suspects = fails(job) ? suspects[..<middle] : suspects[middle...]
    }
    return suspects.first
  }

  private mutating func changeSpaces(_ change: (inout Layer, String) -> Void) {
    changeLayers { layer, pointer in if layer.preserve3D { change(&layer, pointer) } }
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
