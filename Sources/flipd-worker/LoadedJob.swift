import FlipMedia
import FlipPixels
import FlipProtocol
import FlipRenderer
import FlipScene
import FlipWire
import Posix

/// A job that a worker can draw, and the library of its images, texts and shaders.
final class LoadedJob: AssetLibrary {
  private struct Input {
    let asset: Asset
    let pointer: String
    let location: Location
    let info: AssetInfo

    func explain(_ error: any Error) -> Problem { Problem(error, reading: asset, at: location, pointer: pointer) }

    func open<Result>(_ body: (AssetFile) throws -> Result) throws -> Result {
      do { return try body(AssetFile(location, stamp: info.stamp)) } catch { throw explain(error) }
    }
  }

  private struct Pair<First: Hashable, Second: Hashable>: Hashable {
    let first: First
    let second: Second
  }

  let setup: JobSetup
  let plan: RenderPlan
  let timeline: Timeline
  let file: Descriptor?
  private let inputs: [Input]
  private let indices: [Asset: Int]
  private let fonts: FontShelf
  private var images: [Pair<Int, Rect>: ImagePicture] = [:]
  private var texts: [Pair<Text, SIMD2<Double>>: TextPicture?] = [:]
  private var shaders: [Pair<String, [String: Transition.Uniform]>: String] = [:]
  private var lastShader: Input?

  init(_ setup: JobSetup, text: [UInt8], file: Descriptor?, fonts: FontShelf) throws {
    let (job, plan) = try setup.read(text)
    (self.setup, self.plan, self.file, self.fonts) = (setup, plan, file, fonts)
    timeline = Timeline(job, imageSizes: setup.assets.map(\.size))
    inputs = zip(job.assets, zip(setup.locations, setup.assets)).map { use, found in
      Input(
        asset: use.asset, pointer: use.pointer, location: found.0 ?? .dataURI(job.dataURI(of: use.asset) ?? ""),
        info: found.1)
    }
    indices = Dictionary(uniqueKeysWithValues: zip(inputs.map(\.asset), inputs.indices))
  }

  func picture(asset: Int, region: Rect) -> any Picture {
    let (key, input) = (Pair(first: asset, second: region), inputs[asset])
    if let known = images[key] { return known }
    let picture = ImagePicture(input.info, at: input.location, region: region, explain: input.explain)
    images[key] = picture
    return picture
  }

  func picture(of text: Text, in box: SIMD2<Double>) throws -> (picture: any Picture, frame: Rect)? {
    let key = Pair(first: text, second: box)
    if texts[key] == nil {
      // A layer whose size is animated sets its text anew in every frame.
      if texts.count > 2000 { texts = [:] }
      let font = indices[Asset(.font, text.font)].map { inputs[$0] }
      let book = try font.map { font in try fonts.book(font.info.stamp) { try font.open { $0 } } } ?? fonts.system()
      texts[key] = .some(TextPicture(text, in: box, fonts: book))
    }
    return texts[key]?.map { ($0, $0.frame) }
  }

  func shader(_ path: String, uniforms: [String: Transition.Uniform]) throws -> (
    source: String, samplers: [String: any Picture]
  ) {
    var (numbers, samplers) = ([String: [Double]](), [String: any Picture]())
    for (name, uniform) in uniforms {
      switch uniform {
      case .numbers(let values): numbers[name] = values
      case .image(let image):
        samplers[name] = indices[Asset(.image, image)].map {
          picture(asset: $0, region: Rect(origin: .zero, size: inputs[$0].info.size))
        }
      }
    }
    let key = Pair(first: path, second: uniforms)
    lastShader = indices[Asset(.shader, path)].map { inputs[$0] }
    let source = try shaders[key] ?? lastShader?.open { try TransitionSource($0).text(with: numbers) } ?? ""
    shaders[key] = source
    return (source, samplers)
  }

  func explain(shaderLog log: String) -> Problem {
    lastShader?.explain(TransitionSource.problem(fromLog: log)) ?? Problem(.internalError, log)
  }
}
