import FlipScene

// The faces that fit a slide into a frame or a card.
extension Slideshow {
  /// `auto` covers as long as so much of the slide shows. It is a hair under two thirds, so that exactly that is
  /// enough.
  private static let leastShownShare = 0.6666
  /// The fill's σ, as a share of its longer side. A wider blur costs less, since it is painted in larger pixels.
  private static let fillBlur = 0.03
  /// It darkens the fill before the blur, in those large pixels. The filter's `brightness` would take a pass over the
  /// whole frame, and make a dissolve 1.7 times as slow.
  private static let fillShade = Color(red: 0, green: 0, blue: 0, alpha: 0.4)
  private static let focusSteps = 1e4
  /// A trim this short shows one frame.
  private static let instant = 0.001

  /// Whether `cover` would cut more than a third of a slide.
  static func cutsMuch(of slide: Slide, in size: SIMD2<Double>) -> Bool {
    slide.part(covering: size).min() < leastShownShare
  }

  /// Along which axes `cover` cuts a slide at all. Sizes are rounded to whole points, which does not count.
  static func cutAxes(of slide: Slide, in size: SIMD2<Double>) -> SIMDMask<SIMD2<Int64>> {
    (size / slide.part(covering: size) - size) .> 2
  }

  /// How a slide that stands still is fitted into this size, with `auto` decided.
  func fit(of slide: Slide, in size: SIMD2<Double>) -> Fit {
    guard fit == .auto else { return fit }
    return Self.cutsMuch(of: slide, in: size) ? .blur : .cover
  }

  /// A face that has only the picture or the clip.
  func plainFace(_ cue: SlideAppearance) -> Face {
    let slide = slides[cue.index]
    guard let clip = slide.facts.clip else { return Face { $0.image = slide.path } }
    var video = Video(path: slide.path)
    let part = slide.part
    if cue.closesLoop || slide.card != nil {
      let start = slide.card?.isEnding == true ? max(part.upperBound - Self.instant, 0) : part.lowerBound
      video.trim = Self.tidy(start)...Self.tidy(start + Self.instant)
      return Face { $0.video = video }
    }
    video.loop = clip.isAnimation
    video.start = cue.start
    video.rate = slide.rate
    // A clip that outlasted its face would make the job longer.
    let reached = Self.tidy(part.lowerBound + max((cue.end - cue.start) * slide.rate, Self.instant))
    let isCut = !video.loop && reached < part.upperBound
    if isCut || slide.direction.trim != nil { video.trim = part.lowerBound...(isCut ? reached : part.upperBound) }
    if slide.hasSound, format?.isVideo == true { video.volume = 1 }
    return Face { $0.video = video }
  }

  /// The slide fills the face and stands still, with its subject in view.
  func cover(_ cue: SlideAppearance, in size: SIMD2<Double>) -> Face {
    var face = plainFace(cue)
    let slide = slides[cue.index]
    let part = slide.part(covering: size)
    let isCut = Self.cutAxes(of: slide, in: size)
    guard let subject = Subject(of: slide), any(isCut) else { return face }
    let focus = SIMD2(repeating: 0.5).replacing(with: subject.crop(of: part).origin / (1 - part), where: isCut)
    face.focus = SIMD2(Self.tidy(focus.x, steps: Self.focusSteps), Self.tidy(focus.y, steps: Self.focusSteps))
    return face
  }

  /// All of the slide shows. `change` gets only the sharp copy, so that the blur of a picture is painted once.
  func whole(_ cue: SlideAppearance, in size: SIMD2<Double>, isOverBlur: Bool, change: (inout Face) -> Void = { _ in })
    -> Face
  {
    var sharp = Layer(filling: plainFace(cue))
    sharp.fit = .contain
    change(&sharp.front)
    return Face { $0.layers = isOverBlur ? [blurredFill(cue, in: size), sharp] : [sharp] }
  }

  func blurredFill(_ cue: SlideAppearance, in size: SIMD2<Double>, shade: Color = Slideshow.fillShade) -> Layer {
    var fill = Layer(filling: plainFace(cue))
    fill.front.video?.volume = 0
    fill.layers = [Layer { $0.background = shade }]
    fill.filter = LayerFilter(blur: (size.max() * Self.fillBlur).rounded(.up), isOpaque: true)
    return fill
  }
}

extension Layer {
  /// A layer of its parent's size.
  init(filling face: Face) {
    self.init()
    front = face
    placement.size = Size(100, 100)
    placement.percentages = [.width, .height]
  }
}
