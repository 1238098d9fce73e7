import FlipMedia
import FlipProtocol
import FlipWire

/// Tells by its content what a file of a slideshow is, and finds out what the show needs to know of it.
struct SlideProber {
  /// A clip's subject moves, so it is taken to be where heads usually are.
  private static let subjectOfClip = SIMD2(0.5, 0.35)

  let request: SlideProbe
  let probe: Probe
  let decoded: DecodedPictures?

  func examine() -> SlideFinding {
    do {
      let file = try AssetFile(request.location)
      return try examine(file, as: SlideFile(file))
    } catch {
      return .unknown(Self.problem(error))
    }
  }

  private func examine(_ file: AssetFile, as slide: SlideFile) throws -> SlideFinding {
    switch slide.kind {
    case .clip: return .usable(try facts(ofClip: file, isAnimation: false))
    case .other where request.isNamedAsClip: return .usable(try facts(ofClip: file, isAnimation: false))
    case .animation: return reportingDamage { try facts(ofClip: file, isAnimation: true) }
    case .picture, .other:
      let image = try ImageFile(file, decoded: decoded)
      return reportingDamage { try facts(of: image, in: slide) }
    }
  }

  private func facts(of image: ImageFile, in slide: SlideFile) throws -> SlideFacts {
    let info = try image.info(limits: probe.limits)
    var facts = SlideFacts(size: info.size)
    facts.isDrawing = info.isVector
    try image.keepDecoded()
    if request.wantsFaces { facts.faces = (try? slide.markedFaces(inPictureOf: info.size)) ?? [] }
    let needsDetector = request.wantsFaces && facts.faces.isEmpty
    // This reads every pixel, so it finds damage too.
    let small = try SmallCopy(
      of: image, size: info.size, leastPixels: needsDetector ? FaceDetector.leastPixels : SubjectFinder.leastPixels)
    if !info.isOpaque { facts.ink = small.ink }
    if request.wantsSubject { facts.subject = try SubjectFinder.subject(of: small) }
    if needsDetector { facts.faces = try FaceDetector.faces(in: small) }
    // Broken metadata is no reason to leave out a picture that can be drawn.
    if let photo = try? slide.photoFacts() { facts.photo = photo }
    return facts
  }

  private func facts(ofClip file: AssetFile, isAnimation: Bool) throws -> SlideFacts {
    let info = try MediaProber.examine(file, as: .video, for: probe)
    var facts = SlideFacts(size: info.size)
    if request.wantsSubject { facts.subject = Self.subjectOfClip }
    facts.clip = info.media.map { .init(seconds: $0.seconds, hasSound: $0.sound != nil, isAnimation: isAnimation) }
    facts.clip?.frameRate = info.media.map { Double($0.frames?.count ?? 0) / $0.seconds } ?? 0
    facts.clip?.tags = info.media?.tags ?? [:]
    return facts
  }

  /// For a file that is known to be a picture, so that any failure is damage.
  private func reportingDamage(_ facts: () throws -> SlideFacts) -> SlideFinding {
    do { return .usable(try facts()) } catch { return .damaged(Self.problem(error)) }
  }

  private static func problem(_ error: any Error) -> Problem {
    error as? Problem ?? Problem(.badInput, "cannot be read: \(error)")
  }
}
