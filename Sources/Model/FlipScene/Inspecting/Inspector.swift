import FlipJSON

/// Tells where a job's layers are at any time, and what their keys come to. It draws nothing, and reads no file.
public struct Inspector: Sendable {
  private let timeline: Timeline
  /// By the pointers that faces have in the job. A layer has that of its front.
  private let places: [String: WrittenPlace]
  private let pixelRatio: Double

  /// `imageSizes` has the upright size in pixels of each image and clip, by its path as the job has it.
  ///
  /// It throws a `Problem` for an invalid job, for a size that is missing, and for a book that is no list of pages.
  /// `Client.inspect` needs no sizes, and takes any book.
  public init(_ job: Job, imageSizes: [String: SIMD2<Double>] = [:]) throws(Problem) {
    try job.validate()
    let documents = job.documents
    let sizes = try job.assets.map { use throws(Problem) -> SIMD2<Double> in
      let path = use.asset.name
      if documents.contains(use.asset) {
        throw Problem(
          .badInput, "the pages of \(Suggestion.quote(path)) are not known here", remedy: "list them, or ask a daemon")
      }
      guard [.image, .video].contains(use.asset.kind) else { return .zero }
      guard let size = imageSizes[path], size.min() > 0 else {
        throw Problem(.badInput, "the size of \(Suggestion.quote(path)) is not known", remedy: "give it in imageSizes")
      }
      return size
    }
    self.init(job, from: nil, imageSizes: sizes, recordings: [:])
  }

  /// `filled` leads back to what was written. `imageSizes` and `recordings` are as for a `Timeline`.
  package init(_ job: Job, from filled: FilledTemplate?, imageSizes: [SIMD2<Double>], recordings: Recordings) {
    timeline = Timeline(job, imageSizes: imageSizes, recordings: recordings, isInspected: true)
    places = job.writtenPlaces(in: filled)
    pixelRatio = job.firstPixelRatio
  }

  /// The layers that show at a time in seconds, in the order in which they are painted.
  public func layers(at time: Double) -> [InspectedLayer] { layers(at: time) { _ in true } }

  package func frame(_ number: Int, at time: Double, where isWanted: @escaping (WrittenPlace) -> Bool) -> InspectedFrame
  {
    InspectedFrame(frame: number, time: time, layers: layers(at: time, where: isWanted))
  }

  /// Throws unless a layer has this `id`, or this pointer.
  package func check(layer: String) throws(Problem) {
    guard !places.values.contains(where: { $0.isCalled(layer) }) else { return }
    let ids = Set(places.values.compactMap(\.id)).sorted()
    let advice =
      ids.isEmpty ? "; give one an \"id\", or name it as in /layers/0" : Suggestion.advice(for: layer, among: ids)
    throw Problem(.badRequest, "the job has no layer \(Suggestion.quote(layer))\(advice)")
  }

  private func layers(at time: Double, where isWanted: @escaping (WrittenPlace) -> Bool) -> [InspectedLayer] {
    var walk = PoseWalk(time: time, places: places, isWanted: isWanted)
    walk.visit(timeline.pose(at: time).nodes, on: PlaneToFrame(matrix: .scale([pixelRatio, pixelRatio])), opacity: 1)
    return walk.found
  }
}

extension WrittenPlace {
  package func isCalled(_ idOrPointer: String) -> Bool { isLayer && (id == idOrPointer || pointer == idOrPointer) }
}

extension Job {
  fileprivate var documents: [Asset] {
    var found: [Asset] = []
    forEachFace({ _, _ in }, andLayer: { layer, _ in found += layer.book?.document.map { [$0] } ?? [] })
    return found
  }

  /// Each face's place, with the `id` and the name of its layer, by the face's pointer in this job.
  package func writtenPlaces(in filled: FilledTemplate?) -> [String: WrittenPlace] {
    var places: [String: WrittenPlace] = [:]
    var job = self
    job.changeFaces { face, place in
      let origin = filled?.origin(of: place.pointer)
      let pointer = origin?.pointer ?? place.pointer
      // An outer copy has the shorter pointer.
      let copies = origin?.copies.sorted { $0.key.utf8.count < $1.key.utf8.count }.map(\.value) ?? []
      places[place.pointer] = WrittenPlace(
        id: place.layerID, name: place.layerID ?? (place.binding == nil ? face.summary : "book"), pointer: pointer,
        line: filled?.template.document.line(at: pointer), copies: copies, isLayer: place.pointer == place.layer)
    }
    return places
  }
}

extension Face {
  private static let longestSummary = 24

  /// A few words for what it shows.
  fileprivate var summary: String {
    let words =
      text?.wholeString.unicodeScalars.prefix(Self.longestSummary + 1).map {
        $0.properties.isWhitespace ? " " : String($0)
      } ?? []
    if words.contains(where: { $0 != " " }) {
      return "“" + words.prefix(Self.longestSummary).joined() + (words.count > Self.longestSummary ? "…”" : "”")
    }
    if let path = image ?? video?.path {
      return Asset.isDataURI(path) ? "image" : String(path.split(separator: "/").last ?? "")
    }
    if let inner = layers.first(where: { $0.front.image != nil || $0.front.video != nil }) {
      return "group with " + inner.front.summary
    }
    if gradient != nil { return "gradient" }
    if let background, background.alpha > 0 { return background.json.text ?? "colour" }
    return layers.isEmpty ? "layer" : "group"
  }
}

extension Job {
  /// The pixels to a point in its first output.
  package var firstPixelRatio: Double { writtenOutputs[0].pixelRatio ?? scale }
}
