/// Where a face stands in its job.
struct FacePlace {
  /// The JSON pointer of the face. A front's is that of its layer.
  var pointer: String
  /// The pointer of its layer.
  let layer: String
  let layerID: String?
  /// Where its layer is while no animation moves it.
  let placement: Placement
  /// The time from which the `start` of its animations counts.
  var offset: Double

  func pointer(ofAnimation index: Int) -> String { "\(pointer)/animations/\(index)" }
}

extension Job {
  /// Lets `change` see and alter every face, each before the faces inside it.
  mutating func changeFaces(_ change: (inout Face, FacePlace) -> Void) {
    func walk(_ layers: inout [Layer], in pointer: String, offset: Double) {
      for index in layers.indices { walk(&layers[index], at: "\(pointer)/layers/\(index)", offset: offset) }
    }
    func walk(_ layer: inout Layer, at pointer: String, offset: Double) {
      var place = FacePlace(
        pointer: pointer, layer: pointer, layerID: layer.id, placement: layer.placement, offset: offset)
      walk(&layer.front, at: place)
      if var back = layer.back {
        place.pointer += "/back"
        walk(&back, at: place)
        layer.back = back
      }
      if var mask = layer.mask {
        walk(&mask, at: pointer + "/mask", offset: offset)
        layer.mask = mask
      }
    }
    func walk(_ face: inout Face, at place: FacePlace) {
      change(&face, place)
      for (index, clock) in face.animations.clocks(offset: place.offset).enumerated() {
        guard var incoming = face.animations[index].face else { continue }
        var inner = place
        inner.pointer = place.pointer(ofAnimation: index) + "/face"
        inner.offset = clock.start
        walk(&incoming, at: inner)
        face.animations[index].face = incoming
      }
      walk(&face.layers, in: place.pointer, offset: place.offset)
    }
    walk(&layers, in: "", offset: 0)
  }
}
