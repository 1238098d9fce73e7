import FlipJSON

/// Where a job's layers are in one frame.
public struct InspectedFrame: Sendable {
  /// The frame's number, as its file would have it.
  public let frame: Int
  /// In seconds.
  public let time: Double
  /// In the order in which they are painted. A layer that is clear or turned away is left out, with all that is in it.
  public let layers: [InspectedLayer]
}

/// One layer at one time.
public struct InspectedLayer: Sendable {
  /// One of a layer's two sides.
  public enum Side: String, Sendable {
    /// Its own face, or one that a transition has brought.
    case front
    /// Its `back`, or else its front from behind.
    case back
  }

  /// A key's value, as a job file would have it.
  public enum Value: Hashable, Sendable {
    /// In points, degrees or the key's own units. A percentage has become points.
    case number(Double)
    /// True or false.
    case flag(Bool)
    /// A name, a path or a colour.
    case text(String)
    /// Such as a pair.
    case list([Value])
    /// Such as a shadow.
    case object([String: Value])

    /// A key of an object.
    public subscript(key: String) -> Value? { if case .object(let keys) = self { keys[key] } else { nil } }
  }

  /// The layer's own `id`.
  public var id: String? { place.id }
  /// Its `id`, or else a few words for what it shows.
  public var name: String { place.name }
  /// Its JSON pointer in the job as that was written.
  public var pointer: String { place.pointer }
  /// Its line there. Nil for a job that came from no file.
  public var line: Int? { place.line }
  /// The `{{_index}}` of each copy that it is or lies in, the outermost first.
  public var copies: [Int] { place.copies }
  /// The pointer of the face that shows, or of the one that shows more in a transition.
  public let face: String
  /// The line of that face.
  public let faceLine: Int?
  /// The side that shows.
  public let side: Side
  /// The front face's top left, top right, bottom right and bottom left, in the frame's pixels. Nil when one of them
  /// is behind the viewer.
  public let corners: [SIMD2<Double>]?
  /// Its own opacity times that of the layers around it.
  public let opacity: Double
  /// From the points of the face that shows to the frame's pixels. Nil on a bent layer, and inside one.
  public let matrix: PlaneMatrix?
  /// The same from the face's whole image or clip, which runs from 0 to 1 each way. Nil for a face with neither.
  public let imageMatrix: PlaneMatrix?
  /// The same from the points in which the layer's `position` is measured.
  public let parentMatrix: PlaneMatrix?
  let place: WrittenPlace
  let writtenValues: JSON

  /// Its keys and those of its face, as they are resolved at that time. An object that it never has is left out.
  public var values: [String: Value] { Value.table(writtenValues) }
}

/// A perspective map from one plane to another.
public struct PlaneMatrix: Hashable, Sendable {
  /// Three rows. Their products with `[x, y, 1]` are `x′ w`, `y′ w` and `w`.
  public let rows: [SIMD3<Double>]

  /// Where a point lands.
  public func apply(to point: SIMD2<Double>) -> SIMD2<Double> {
    let products = rows.map { ($0 * SIMD3(point, 1)).sum() }
    return SIMD2(products[0], products[1]) / products[2]
  }
}

/// A layer or a face as its author knows it.
package struct WrittenPlace: Sendable {
  package var id: String?
  package var name = ""
  package var pointer: String
  package var line: Int?
  package var copies: [Int] = []
  /// False for a face that is not its layer's front.
  var isLayer = true
}

extension InspectedLayer.Value {
  fileprivate static func table(_ json: JSON) -> [String: Self] {
    Dictionary(json.members?.map { ($0.key, Self($0.value)) } ?? []) { first, _ in first }
  }

  private init(_ json: JSON) {
    switch json.value {
    case .number(let number): self = .number(number)
    case .bool(let flag): self = .flag(flag)
    case .array(let items): self = .list(items.map(Self.init))
    case .object: self = .object(Self.table(json))
    case .string, .cell, .null: self = .text(json.text ?? "")
    }
  }
}
