import FlipCodecs
import FlipJSON
import FlipMedia
import FlipPixels
import FlipPlanner
import FlipProtocol
import FlipRenderer
import FlipScene
import FlipWire
import Posix

/// A job that a worker can draw, and the library of its images, clips, texts and shaders.
///
/// It is made once from the job's setup, and serves every run of frames until flipd tells the worker to forget the job.
/// It joins the modules: the timeline poses a frame, and the planner asks this for the pictures that FlipMedia makes.
/// It is used only on the worker's drawing thread.
final class LoadedJob: AssetLibrary {
  private struct Pair<First: Hashable, Second: Hashable>: Hashable {
    let first: First
    let second: Second
  }

  private struct ImageKey: Hashable {
    let asset: Int
    var pageIndex = 0
    let region: Rect
    /// Only for a PDF's page.
    var peak: PeakSize?
  }

  let setup: JobSetup
  let plan: RenderPlan
  let file: Descriptor?
  /// For a transparent GIF, once its first piece has made it.
  var commonPalette: GIFPalette?
  let clips: ClipPlayer
  let painter: any PlanPainter
  private let timeline: Timeline
  private let shutterSeconds: Double
  /// Kept only where a shared space may have to be named in a message.
  private let jobWithSpaces: Job?
  private let inputs: [JobAsset]
  private let indices: [Asset: Int]
  private let decoded: DecodedPictures?
  private var images: [ImageKey: any Picture] = [:]
  private let texts: JobTexts
  private var shaders: [Pair<String, [String: Transition.Uniform]>: String] = [:]

  init(
    _ setup: JobSetup, text: [UInt8], file: Descriptor?, fonts: FontStore, clips: ClipPlayer, painter: any PlanPainter,
    decoded: DecodedPictures? = nil
  ) throws {
    if !setup.fonts.isEmpty { try setup.check(fonts.system()) }
    let (job, plan) = try setup.read(text)
    self.setup = setup
    self.plan = plan
    self.file = file
    self.clips = clips
    self.painter = painter
    self.decoded = decoded
    shutterSeconds = job.shutterSeconds
    jobWithSpaces = setup.hasSharedSpaces ? job : nil
    inputs = setup.inputs(of: job)
    texts = JobTexts(fonts: fonts, setup: setup, inputs: inputs)
    timeline = setup.timeline(of: job, measurer: texts)
    indices = Dictionary(uniqueKeysWithValues: zip(inputs.map(\.asset), inputs.indices))
  }

  /// Lays a frame out for the renderer.
  func displayList(ofFrame index: Int) throws -> DisplayList {
    texts.beginFrame()
    clips.beginFrame()
    let time = plan.frames.time(of: index)
    do {
      return try displayList(of: timeline, at: time)
    } catch let error as TooManyCuts {
      let space = jobWithSpaces?.firstSharedSpace { job in
        (try? displayList(of: setup.timeline(of: job, measurer: texts), at: time)) == nil
      }
      let name = space?.id.map { "the layer " + Suggestion.quote($0) } ?? "this layer"
      let what = "in frame \(plan.frames.firstNumber + index), \(name)'s \(error)"
      let remedy = "Move the sublayers apart, use fewer, or turn preserve3D off"
      throw Problem(
        .limitExceeded, "\(setup.limits.complaint(what, past: .spaceCuts)). \(remedy)", pointer: space?.pointer)
    }
  }

  private func displayList(of timeline: Timeline, at time: Double) throws -> DisplayList {
    let size = SIMD2(plan.width, plan.height)
    return try DisplayList(at: time, shutter: shutterSeconds, size: size) { instant in
      try DisplayList(timeline.pose(at: instant), size: size, matte: plan.matte, assets: self, limits: setup.limits)
    }
  }

  func picture(of image: PosedImage) throws -> any Picture {
    if let moment = image.moment { return try picture(asset: image.asset, region: image.region, at: moment) }
    var key = ImageKey(asset: image.asset, pageIndex: image.pageIndex, region: image.region)
    if inputs[image.asset].info.pages?.isPDF == true { key.peak = image.peak }
    return picture(key)
  }

  private func picture(_ key: ImageKey) -> any Picture {
    if let known = images[key] { return known }
    let input = inputs[key.asset]
    let page = (input.asset.pages?.lowerBound ?? 1) + key.pageIndex
    let picture: any Picture =
      if let pages = input.info.pages, pages.isPDF {
        PagePicture(
          page: page, of: pages.sizes[key.pageIndex], region: key.region, peak: key.peak, pixelRatio: plan.scale,
          stamp: input.info.stamp, limits: setup.limits, decoded: decoded, open: input.file, explain: input.explain)
      } else {
        ImagePicture(
          input.info, at: input.location, page: (page, key.pageIndex), region: key.region, decoded: decoded,
          explain: input.explain)
      }
    images[key] = picture
    return picture
  }

  private func picture(asset: Int, region: Rect, at moment: ClipMoment) throws -> any Picture {
    let input = inputs[asset]
    guard let clip = Clip(input.info, open: input.file) else {
      throw Problem(.internalError, "a clip was not examined", pointer: input.pointer)
    }
    return clips.picture(of: clip, asset: asset, at: moment, region: region, explain: input.explain)
  }

  func picture(of text: Text, in box: SIMD2<Double>, slice: TextSlice?) throws -> (picture: any Picture, frame: Rect)? {
    let set = try texts.set(text, in: box)
    let picture = if let slice { set?.picture(ofParts: slice.parts) } else { set?.whole }
    return picture.map { ($0, $0.frame) }
  }

  func shader(_ path: String, uniforms: [String: Transition.Uniform]) throws -> (
    source: String, samplers: [String: any Picture]
  ) {
    var numbers: [String: [Double]] = [:]
    var samplers: [String: any Picture] = [:]
    for (name, uniform) in uniforms {
      switch uniform {
      case .numbers(let values): numbers[name] = values
      case .image(let image):
        samplers[name] = indices[Asset(.image, image)].map {
          picture(ImageKey(asset: $0, region: Rect(origin: .zero, size: inputs[$0].info.size)))
        }
      }
    }
    let key = Pair(first: path, second: uniforms)
    if let source = shaders[key] { return (source, samplers) }
    let source = try input(Asset(.shader, path))?.open { try TransitionSource($0).text(with: numbers) } ?? ""
    shaders[key] = source
    return (source, samplers)
  }

  /// Says why a frame could not be painted, and names the user's shader that was the cause, if one was.
  func explain(_ error: RenderError, inFrame index: Int) -> Problem {
    if error.cause == .outOfMemory { return Problem(.limitExceeded, error.description) }
    guard let shader = error.shader.flatMap({ input(Asset(.shader, $0)) }) else {
      let remedy = "run flipd doctor, and report this with the job"
      return Problem(.internalError, "frame \(plan.frames.firstNumber + index) cannot be drawn: \(error); \(remedy)")
    }
    if error.cause == .compilation { return shader.explain(TransitionSource.problem(fromLog: error.description)) }
    return shader.explain(
      Problem(.badInput, "cannot be run (\(error)); its uniforms must be numbers, vectors, matrices or sampler2D"))
  }

  private func input(_ asset: Asset) -> JobAsset? { indices[asset].map { inputs[$0] } }
}

extension JobSetup {
  /// flipd has checked the job against its limits already, so a worker need not.
  private static let noLimits = Limits.widest

  /// The job that flipd has checked already, with the one output that is to be drawn.
  func read(_ text: [UInt8]) throws -> (job: Job, plan: RenderPlan) {
    var whole = try Job(Job.document(text, limits: Self.noLimits), limits: Self.noLimits)
    whole.note(partCounts: partCounts)
    let asked = try RenderPlan(
      whole, output: output, limits: Self.noLimits, fileLayout: hasFilePerFrame ? .filePerFrame : .oneFile,
      recordings: recordings(of: whole))
    let plan = reduction.map(asked.reduced) ?? asked
    var job = whole.keeping(output: output)
    job.pixelRatio = plan.scale
    job.markResized(faces: resizedFaces)
    return (job, plan)
  }

  /// Throws unless these are the installed fonts with which the job began.
  fileprivate func check(_ found: TextFonts) throws {
    if found.survey.digest != fonts { throw Problem.fontsChanged }
  }

  fileprivate func timeline(of job: Job, measurer: JobTexts) -> Timeline {
    Timeline(job, imageSizes: assets.map(\.size), recordings: recordings(of: job), measurer: measurer)
  }
}
