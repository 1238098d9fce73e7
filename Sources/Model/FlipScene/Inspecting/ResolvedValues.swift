import FlipJSON

/// What an inspected timeline keeps of a layer or a face, beyond what posing needs.
final class InspectedFacts: Sendable {
  /// In the job.
  let pointer: String
  /// The keys that no animation can change.
  let fixed: [JSON.Member]
  let hasBack: Bool
  /// A book's keys, but for its pages.
  let book: JSON?

  init(_ layer: Layer, at pointer: String) {
    self.pointer = pointer
    hasBack = layer.back != nil
    book = layer.book.map { book in
      .object([
        "range": book.range.map { .numbers([Double($0.lowerBound), Double($0.upperBound)]) },
        "binding": book.binding.json,
        "cover": book.cover.json, "hold": book.hold.json, "duration": book.duration.json, "gutter": book.gutter.json,
      ])
    }
    let keys = JSON.object([
      "anchor": (layer.anchor ?? [0.5, 0.5]).json, "transform": layer.transform.map(JSON.numbers),
      "sublayerPerspective": layer.sublayerPerspective?.json ?? .string("none"), "preserve3D": .bool(layer.preserve3D),
      "clip": .bool(layer.clip), "doubleSided": .bool(layer.doubleSided), "blend": layer.blend.json,
      "edgeColor": layer.edgeColor?.json,
    ])
    fixed = keys.members ?? []
  }

  init(_ face: Face, at pointer: String) {
    self.pointer = pointer
    hasBack = false
    book = nil
    let keys = JSON.object([
      "image": face.image.map(Self.shortened), "page": face.page.map(JSON.integer),
      "video": (face.video?.path).map(Self.shortened),
      "fit": face.image == nil && face.video == nil ? nil : (face.fit ?? .cover).json, "grid": face.grid?.json,
    ])
    fixed = keys.members ?? []
  }

  /// A `data:` URI would make each line as long as its file.
  fileprivate static func shortened(_ path: String) -> JSON { .string(Asset.isDataURI(path) ? "data:…" : path) }
}

extension LayerTimeline {
  /// The keys that are one number, with their slots.
  private static let numberKeys = Placement.keys.filter { $0.path is KeyPath<Placement, Double?> }.map {
    ($0.name, Motion.Slot($0.path))
  }

  /// All of the layer's keys at a time, and then those of its face.
  func values(at time: Double, in parent: Parent, showing face: FaceTimeline?, size: SIMD2<Double>) -> JSON {
    func current(_ slot: Motion.Slot) -> Vector { motion.value(of: slot, at: time, in: parent.size) }
    let corners = motion.corners?.places(at: time, in: parent.size)
    var foil = looks?.foil?.value(at: time)
    if let mask = foil?.mask { foil?.mask = InspectedFacts.shortened(mask).text }
    var bookKeys = facts?.book
    bookKeys?["turned"] = book?.turnedLeaves(at: time).json
    let placed = JSON.object([
      "size": size.json, "position": corners == nil ? current(.position).lowHalf.json : nil,
      "corners": corners.map { .array($0.map(\.json)) },
      "translate": motion.translation(at: time, in: parent.size).json,
      "scale": current(.scale).lowHalf.json, "perspective": motion.viewerDistance(in: parent)?.json ?? .string("none"),
    ])
    let objects = JSON.object([
      "border": border?.value(at: time).json, "shadow": shadow?.value(at: time).json,
      "filter": looks?.filter?.value(at: time).json, "foil": foil?.json, "reflection": reflection?.value(at: time).json,
      "book": bookKeys,
    ])
    var members = placed.members ?? []
    members += Self.numberKeys.map { name, slot in JSON.Member(name, current(slot).x.json) }
    members += objects.members ?? []
    members += face?.values(at: time, size: size) ?? []
    members = members.map { JSON.Member($0.key, $0.value.tidied) }
    return JSON(.object(members + (facts?.fixed ?? []) + (face?.facts?.fixed ?? [])))
  }
}

extension FaceTimeline {
  fileprivate func values(at time: Double, size: SIMD2<Double>) -> [JSON.Member] {
    let shown = text?.value(at: time).showingNumber.renamingFonts { InspectedFacts.shortened($0).text ?? $0 }
    let keys = JSON.object([
      "background": Color(premultiplied: background.value(at: time)).json, "gradient": gradient?.pose(at: time).json,
      "crop": image?.crop.value(at: time).json, "focus": view == nil ? image?.focus.value(at: time).lowHalf.json : nil,
      "view": (view?.settled(at: time, in: size)).map { .object(["center": $0.center.json, "zoom": $0.zoom.json]) },
      "text": shown?.objectJSON,
    ])
    return keys.members ?? []
  }

  /// From the unit square of the face's whole image to the face.
  func imageToFace(_ posed: PosedImage?) -> Matrix4? {
    guard let posed, let size = image?.size else { return nil }
    let pointsPerPixel = posed.destination.size / posed.source.size
    let corner = posed.destination.origin - (posed.region.origin + posed.source.origin) * pointsPerPixel
    return .translation(corner) * .scale(size * pointsPerPixel)
  }
}

extension KeyedObject {
  fileprivate var json: JSON { PlainType<Self>.object().json(self) }
}

extension PosedGradient {
  fileprivate var json: JSON {
    .object([
      "type": kind.json, "colors": .array(colors.map { Color(premultiplied: $0).json }),
      "locations": .numbers(locations),
      "start": start.json, "end": end.json,
    ])
  }
}

extension Double {
  private static let stepsInTidyUnit = 1e9

  /// Without the noise of binary fractions, as in 199.99999999999997.
  var tidied: Double {
    abs(self) < Self.stepsInTidyUnit ? (self * Self.stepsInTidyUnit).rounded() / Self.stepsInTidyUnit : self
  }
}

extension SIMD2<Double> {
  var tidied: Self { [x.tidied, y.tidied] }
}

extension JSON {
  fileprivate var tidied: JSON {
    switch value {
    case .number(let number): .number(number.tidied)
    case .array(let items): .array(items.map(\.tidied))
    case .object(let members): JSON(.object(members.map { Member($0.key, $0.value.tidied) }))
    default: self
    }
  }
}
