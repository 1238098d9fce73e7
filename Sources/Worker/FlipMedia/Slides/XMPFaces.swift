import FlipJSON
import FlipWire

/// The faces that a phone or a photo manager has marked in a picture's XMP.
///
/// Apple, Lightroom, Picasa and digiKam write the Metadata Working Group's regions, and Windows writes Microsoft's. Both
/// are in 0…1 of the pixels as they are stored, before EXIF's orientation.
struct XMPFaces {
  /// An element of RDF. A field may be written as its attribute or as an element inside it.
  private struct Record {
    let name: String
    let depth: Int
    var fields: [String: String] = [:]

    func pair(_ first: String, _ second: String) -> SIMD2<Double>? {
      guard let x = fields[first].flatMap(Double.init), let y = fields[second].flatMap(Double.init) else { return nil }
      return [x, y]
    }
  }

  private static let recordNames: Set = ["li", "AppliedToDimensions"]
  /// Pixels that were cropped or turned after the marks were made have another shape by more than this.
  private static let shapeTolerance = 0.02
  private static let mostFaces = 256

  private var records: [Record] = []

  init(_ xmp: [UInt8]) {
    var open: [Record] = []
    // A JPEG's segment may be padded with zeros.
    XMLNodes.visit(Array(xmp.prefix { $0 != 0 }), isHuge: false) { node in
      while let last = open.last, last.depth >= node.depth { records.append(open.removeLast()) }
      if Self.recordNames.contains(node.name) { open.append(Record(name: node.name, depth: node.depth)) }
      guard !open.isEmpty else { return }
      var fields = node.attributes
      if !node.leafText.isEmpty { fields[node.name] = node.leafText }
      open[open.count - 1].fields.merge(fields.mapValues(\.trimmed)) { first, _ in first }
    }
    records += open
  }

  /// None when the marks were made on pixels of another shape. `size` is the upright picture's.
  func faces(inPictureOf size: SIMD2<Double>, turnedBy orientation: Orientation) -> [SlideFacts.FaceBox] {
    let stored = SIMD2<Double>(orientation.turning(SIMD2(size)))
    if let marked = records.first(where: { $0.name == "AppliedToDimensions" })?.pair("w", "h") {
      guard abs(marked.x / marked.y * stored.y / stored.x - 1) <= Self.shapeTolerance else { return [] }
    }
    let regions = records.compactMap(Self.workingGroupCorners)
    let boxes = regions.isEmpty ? records.compactMap(Self.microsoftCorners) : regions
    return boxes.prefix(Self.mostFaces).compactMap { corners in
      let first = orientation.upright(corners.lowHalf)
      let second = orientation.upright(corners.highHalf)
      let origin = pointwiseMax(pointwiseMin(first, second), .zero)
      let size = pointwiseMin(pointwiseMax(first, second), .one) - origin
      return corners.sum().isFinite && all(size .> 0) ? .init(origin: origin, size: size) : nil
    }
  }

  /// Its `x` and `y` are the middle. Other types of region mark where the camera focused, or a bar code.
  private static func workingGroupCorners(of record: Record) -> SIMD4<Double>? {
    guard ["Face", "Pet"].contains(record.fields["Type"]), record.fields["unit"] ?? "normalized" == "normalized",
      let middle = record.pair("x", "y"), let size = record.pair("w", "h")
    else { return nil }
    return SIMD4(lowHalf: middle - size / 2, highHalf: middle + size / 2)
  }

  /// Its rectangle is "left, top, width, height".
  private static func microsoftCorners(of record: Record) -> SIMD4<Double>? {
    let numbers = record.fields["Rectangle"]?.split(separator: ",").compactMap { Double(String($0).trimmed) } ?? []
    guard numbers.count == SIMD4<Double>.scalarCount else { return nil }
    let box = SIMD4(numbers)
    return SIMD4(lowHalf: box.lowHalf, highHalf: box.lowHalf + box.highHalf)
  }
}
