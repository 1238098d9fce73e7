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

  /// How a slide is fitted into this size, with `auto` decided.
  func fit(of slide: Slide, in size: SIMD2<Double>) -> Fit {
    guard fit == .auto else { return fit }
    return slide.part(covering: size).min() < Self.leastShownShare ? .blur : .cover
  }

  /// A face that has only the picture or the clip. A clip is heard unless there is music.
  func plainFace(_ cue: SlideAppearance) -> Face {
    let slide = slides[cue.index]
    guard let clip = slide.facts.clip else { return Face { $0.image = slide.path } }
    var video = Video(path: slide.path)
    video.loop = clip.isAnimation
    video.start = cue.start
    if clip.hasSound, cue.plays, audio == nil, format?.isVideo == true { video.volume = 1 }
    return Face { $0.video = video }
  }

  /// The slide fills the face and stands still, with its subject in view.
  func cover(_ cue: SlideAppearance, in size: SIMD2<Double>) -> Face {
    var face = plainFace(cue)
    let slide = slides[cue.index]
    let part = slide.part(covering: size)
    // Sizes are rounded to whole points, which is no reason to move a picture.
    let isCut = (size / part - size) .> 2
    guard let point = slide.facts.subject, any(isCut) else { return face }
    let focus = SIMD2(repeating: 0.5).replacing(
      with: Subject(at: point).crop(of: part).origin / (1 - part), where: isCut)
    face.focus = SIMD2(Self.tidy(focus.x, steps: Self.focusSteps), Self.tidy(focus.y, steps: Self.focusSteps))
    return face
  }

  /// All of the slide shows. Only the sharp copy is animated, so that the blur of a picture is painted once.
  func whole(_ cue: SlideAppearance, in size: SIMD2<Double>, isOverBlur: Bool, animations: [Animation] = []) -> Face {
    var sharp = Layer { layer in
      layer.front = plainFace(cue)
      layer.size = Size(100, 100)
      layer.percentages = [.width, .height]
    }
    var fill = sharp
    fill.front.video?.volume = 0
    fill.layers = [Layer { $0.background = Self.fillShade }]
    fill.filter = LayerFilter(blur: (size.max() * Self.fillBlur).rounded(.up), isOpaque: true)
    sharp.fit = .contain
    sharp.animations = animations
    return Face { $0.layers = isOverBlur ? [fill, sharp] : [sharp] }
  }
}

extension Slideshow.Slide {
  /// The size of its largest part that has the shape of `size`, in 0…1 of its own.
  func part(covering size: SIMD2<Double>) -> SIMD2<Double> {
    let relative = size / facts.size
    return relative / relative.max()
  }
}
