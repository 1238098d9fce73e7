/// Where a face stands in its job.
struct FacePlace {
  /// The JSON pointer of the face. A front's is that of its layer.
  var pointer: String
  /// The pointer of its layer.
  let layer: String
  let layerID: String?
  /// Where its layer is while no animation moves it.
  let placement: Placement
  /// Set when its layer is a book.
  let binding: Book.Binding?
  let turned: Double?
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
        pointer: pointer, layer: pointer, layerID: layer.id, placement: layer.placement, binding: layer.book?.binding,
        turned: layer.book?.turned,
        offset: offset)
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
      guard var pages = layer.book?.shownFaces else { return }
      for index in pages.indices {
        place.pointer = "\(pointer)/book/pages/\(index)"
        walk(&pages[index], at: place)
      }
      layer.book?.shownFaces = pages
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

extension Job {
  /// Lets `change` see and alter every layer with its pointer, each before the layers inside it.
  package mutating func changeLayers(_ change: (inout Layer, String) -> Void) {
    func walk(_ layer: inout Layer, _ pointer: String) {
      change(&layer, pointer)
      walk(&layer.front, pointer)
      if var back = layer.back {
        walk(&back, pointer + "/back")
        layer.back = back
      }
      if var mask = layer.mask {
        walk(&mask, pointer + "/mask")
        layer.mask = mask
      }
      guard var pages = layer.book?.shownFaces else { return }
      for index in pages.indices { walk(&pages[index], "\(pointer)/book/pages/\(index)") }
      layer.book?.shownFaces = pages
    }
    func walk(_ face: inout Face, _ pointer: String) {
      for index in face.layers.indices { walk(&face.layers[index], "\(pointer)/layers/\(index)") }
      for index in face.animations.indices {
        guard var incoming = face.animations[index].face else { continue }
        walk(&incoming, "\(pointer)/animations/\(index)/face")
        face.animations[index].face = incoming
      }
    }
    for index in layers.indices { walk(&layers[index], "/layers/\(index)") }
  }
}
