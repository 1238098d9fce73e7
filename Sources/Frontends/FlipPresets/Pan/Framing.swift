import FlipScene

/// Decides how `pan` fits one slide, and where it looks.
struct Framing {
  /// A slide that is more than so many times as long as it is wide is a panorama or a long screenshot.
  private static let panoramaAspect = 2.2
  private static let usualZoom = 1.14
  /// Toward a subject it is gentler, since that is often a face which fills the frame already.
  private static let subjectZoom = 1.1
  /// A picture that shows whole grows from this share of its full size, or shrinks to it.
  private static let leastScale = 0.95
  /// A zoom between two crops is a little tighter than they are, so the heads get this share of the near one at most.
  private static let greatestHeadShare = 0.97
  /// Faces that take less than this share of the frame's width are part of a scene, and no portrait.
  private static let smallFace = 0.3
  /// The stop `faces` gives them this share of the frame, and comes no closer than this.
  private static let closeUp = (share: 0.85, greatestZoom: 4.0)

  let show: Slideshow
  let index: Int
  let canvas: SIMD2<Double>

  private var slide: Slideshow.Slide { show.slides[index] }
  private var subject: Subject? { Subject(of: slide) }
  /// What `cover` shows of the slide.
  private var window: SIMD2<Double> { slide.part(covering: canvas) }
  private var holdsHeads: Bool { subject?.greatestZoom(into: window) ?? 1 >= 1 }
  private var isPanorama: Bool { max(slide.aspect, 1 / slide.aspect) > Self.panoramaAspect }
  /// A drawing, a plan or a logo, of which no part may be missed.
  private var isArtwork: Bool { slide.facts.isDrawing || slide.facts.ink != nil }

  func shot() -> Shot {
    if slide.card != nil { return shot(.cover, .still) }
    if let stops = slide.direction.stops, !stops.isEmpty { return tour(of: stops) }
    if slide.direction.stops != nil || slide.clip != nil || isArtwork { return shot(stillFit, .still) }
    if show.fit == .contain || show.fit == .blur { return growing(show.fit) }
    if show.fit == .cover { return holdsHeads || !show.sweeps ? drift() : sweep() }
    let cutsMuch = Slideshow.cutsMuch(of: slide, in: canvas)
    let hasHeads = subject?.heads != nil
    if cutsMuch, !show.sweeps { return growing(.blur) }
    if cutsMuch, isPanorama { return sweep() }
    if !holdsHeads { return growing(.blur) }
    if hasHeads || !cutsMuch { return drift() }
    return window.x < 1 ? sweep() : growing(.blur)
  }

  private func shot(_ fit: Slideshow.Fit, _ move: Shot.Move) -> Shot {
    let content = (fit == .cover ? Face.Fit.cover : .contain).shownSize(of: slide.facts.size, in: canvas)
    return Shot(fit: fit, move: move, geometry: ViewGeometry(face: canvas, content: content))
  }

  private var stillFit: Slideshow.Fit {
    guard show.fit == .auto else { return show.fit }
    return isArtwork || !holdsHeads ? wholeFit : show.fit(of: slide, in: canvas)
  }

  /// The fit under which all of the slide shows at a zoom of 1.
  private var wholeFit: Slideshow.Fit {
    guard any(Slideshow.cutAxes(of: slide, in: canvas)) else { return .cover }
    return show.fit == .contain ? .contain : .blur
  }

  /// Slides take turns to grow and to shrink.
  private func growing(_ fit: Slideshow.Fit) -> Shot {
    let least = max(Self.leastScale, 1 / (show.zoom ?? .infinity))
    guard least < 1 else { return shot(fit, .still) }
    return shot(fit, index.isMultiple(of: 2) ? .scaling(from: least, to: 1) : .scaling(from: 1, to: least))
  }

  /// A picture that has a subject closes in on it, as far as its heads allow.
  private func drift() -> Shot {
    guard let subject else { return shot(.cover, .wandering(zoom: show.zoom ?? Self.usualZoom, turn: index)) }
    let allowed = max(subject.greatestZoom(into: window) * Self.greatestHeadShare, 1)
    let zoom = min(show.zoom ?? Self.subjectZoom, allowed)
    var (far, near) = subject.approach(from: window, to: window / zoom)
    // The detector misses a head that is small or turned away. These two moves show where such a head is likely to be.
    if show.fit == .auto, show.sweeps, subject.heads == nil, subject.liesLow(in: window) {
      let top = Face.View(center: [0.5, 0])
      return shot(.cover, .sweep(from: top, to: Face.View(showing: near, zoom: zoom), subject: subject.point))
    }
    let isScene = subject.heads != nil && slide.facts.faces.allSatisfy { $0.size.x < window.x * Self.smallFace }
    if isScene, show.sweeps, window.x < 1, Slideshow.cutsMuch(of: slide, in: canvas) {
      (far, near) = subject.passing(from: far, to: near, rightward: index.isMultiple(of: 2))
    }
    return shot(.cover, .drift(from: Face.View(showing: far, zoom: 1), to: Face.View(showing: near, zoom: zoom)))
  }

  /// From end to end. Upright, a photo is swept only across its heads, and not on down to the feet.
  private func sweep() -> Shot {
    let axis = window.x < 1 ? 0 : 1
    var ends = [Face.View(), Face.View()]
    ends[0].center[axis] = 0
    ends[1].center[axis] = 1
    if axis == 1, !isPanorama || show.fit == .cover, let heads = subject?.heads {
      ends[0].center.y = heads.origin.y + window.y / 2
      ends[1].center.y = heads.end.y - window.y / 2
    }
    // Photos take turns, so that a film of them does not run ever to the right.
    if axis == 0, !isPanorama, !index.isMultiple(of: 2) { ends.reverse() }
    return shot(.cover, .sweep(from: ends[0], to: ends[1], subject: subject?.point ?? [0.5, 0.5]))
  }

  private func tour(of stops: [Stop]) -> Shot {
    var fit = show.fit == .auto ? .cover : show.fit
    let needsWhole = stops.contains { $0.place == .whole || ($0.place == .faces && !holdsHeads && show.fit == .auto) }
    if fit == .cover, needsWhole { fit = wholeFit }
    let geometry = shot(fit, .still).geometry
    return shot(fit, .tour(stops.map { view(of: $0, in: geometry) }))
  }

  private func view(of stop: Stop, in geometry: ViewGeometry) -> Face.View {
    let widest = geometry.window(at: 1)
    let filling = widest.max()
    let closer = show.zoom ?? Self.usualZoom
    switch stop.place {
    case .whole:
      return Face.View()
    case .point(let point):
      return Face.View(center: point, zoom: stop.zoom ?? filling)
    case .side(let point):
      // A slide of the frame's own shape has to be enlarged, or its sides would all be one view.
      let axis = point.x == 0.5 ? 1 : 0
      return Face.View(center: point, zoom: stop.zoom ?? max(filling, widest[axis] * closer))
    case .faces:
      guard let subject, subject.heads != nil else {
        return Face.View(center: subject?.point ?? [0.5, 0.5], zoom: stop.zoom ?? filling * closer)
      }
      let fitting = subject.greatestZoom(into: widest) * Self.closeUp.share
      return Face.View(center: subject.point, zoom: stop.zoom ?? min(fitting, filling * Self.closeUp.greatestZoom))
    }
  }
}

extension Face.View {
  /// `crop` is in 0…1 of the picture.
  init(showing crop: Rect, zoom: Double) { self.init(center: crop.origin + crop.size / 2, zoom: zoom) }
}
