import FlipJSON

// An inspected frame as the line that `flipd inspect` prints, and back.
extension InspectedFrame {
  /// With its line break.
  package var jsonLine: [UInt8] {
    let json = JSON.object(["frame": .integer(frame), "time": time.json, "layers": .array(layers.map(\.json))])
    return json.bytes + [UInt8(ascii: "\n")]
  }

  /// Nil for a line that `jsonLine` has not written.
  package init?(jsonLine: [UInt8]) {
    var reader = JSONReader(jsonLine)
    guard let json = try? reader.document(), let frame = json["frame"]?.whole, let time = json["time"]?.double,
      let layers = json["layers"]?.items?.compactMap(InspectedLayer.init)
    else { return nil }
    self.init(frame: frame, time: time, layers: layers)
  }
}

extension InspectedLayer {
  fileprivate var json: JSON {
    .object([
      "id": id.map(JSON.string) ?? .null, "name": .string(name), "pointer": .string(pointer),
      "line": line.map(JSON.integer) ?? .null, "copies": .array(copies.map(JSON.integer)), "face": .string(face),
      "faceLine": faceLine.map(JSON.integer) ?? .null, "side": side.json,
      "corners": corners.map { .array($0.map(\.json)) } ?? .null, "opacity": opacity.json,
      "values": writtenValues, "matrix": matrix?.json ?? .null, "imageMatrix": imageMatrix?.json ?? .null,
      "parentMatrix": parentMatrix?.json ?? .null,
    ])
  }

  fileprivate init?(_ json: JSON) {
    guard let pointer = json["pointer"]?.text, let side = json["side"]?.text.flatMap(Side.init) else { return nil }
    func matrix(_ key: String) -> PlaneMatrix? {
      let rows: [SIMD3<Double>]? = json[key]?.vectors()
      return rows.flatMap { $0.count == $0.first?.scalarCount ? PlaneMatrix(rows: $0) : nil }
    }
    let place = WrittenPlace(
      id: json["id"]?.text, name: json["name"]?.text ?? "", pointer: pointer, line: json["line"]?.whole,
      copies: json["copies"]?.items?.compactMap(\.whole) ?? [])
    self.init(
      face: json["face"]?.text ?? pointer, faceLine: json["faceLine"]?.whole, side: side,
      corners: json["corners"]?.vectors(),
      opacity: json["opacity"]?.double ?? 1, matrix: matrix("matrix"), imageMatrix: matrix("imageMatrix"),
      parentMatrix: matrix("parentMatrix"), place: place, writtenValues: json["values"] ?? .null)
  }
}

extension PlaneMatrix {
  fileprivate var json: JSON { .array(rows.map(\.json)) }
}

extension JSON {
  fileprivate var whole: Int? { double.flatMap(Int.init(exactly:)) }

  fileprivate func vectors<Vector: SIMD<Double>>() -> [Vector]? {
    items?.compactMap { item in
      let numbers = item.items?.compactMap(\.double) ?? []
      return numbers.count == Vector.scalarCount ? Vector(numbers) : nil
    }
  }
}
