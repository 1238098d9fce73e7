// swift-tools-version: 6.0
import PackageDescription

let shaders = [
  "rectangle.vert", "flat.frag", "coverage.glsl", "face.frag", "shadow.frag", "curl.frag", "transition.frag",
  "gradient.frag", "gloss.frag", "blur.frag", "composite.frag", "sum.frag", "bend.frag", "filtering.glsl", "sheen.glsl",
]

let previewPage = [
  "index.html", "page.css", "icon.svg", "main.js", "server.js", "dom.js", "stage.js", "player.js", "playback.js",
  "transport.js", "bars.js", "remarks.js", "form.js", "gesture.js", "dragging.js", "recording.js", "downloads.js",
  "inspection.js", "selection.js", "pointing.js", "overlay.js",
]

// CMedia.pc knows only the system's folders, and SwiftPM would split its path at a space. libvips's own file serves
// in those cases, at the price of a warning.
let ownPkgConfig = Context.packageDirectory + "/Sources/Support/CMedia/CMedia.pc"
let hasOtherLibraryFolders = Context.environment["PKG_CONFIG_PATH", default: ""] != ""
let mediaPkgConfig = hasOtherLibraryFolders || ownPkgConfig.contains(" ") ? "vips" : ownPkgConfig

// The default linker warns of `mktemp` in the static Foundation, in code that flipd never calls. lld, which comes with
// Swift, does not. Only the programs may have this: a library with unsafe flags cannot be depended on by version.
let quietLinker = [LinkerSetting.unsafeFlags(["-use-ld=lld"], .when(configuration: .release))]

/// Gives each target the folder of its name below this one of `Sources`.
func folder(_ name: String, _ targets: [Target]) -> [Target] {
  for target in targets { target.path = "Sources/\(name)/\(target.name)" }
  return targets
}

let model = folder(
  "Model",
  [
    .target(name: "FlipJSON"),
    .target(name: "FlipProtocol"),
    .target(name: "FlipScene", dependencies: ["FlipJSON", "FlipProtocol"]),
    .target(name: "FlipTables", dependencies: ["FlipScene", "Hashing", "Posix"]),
  ])

let engine = folder(
  "Engine",
  [
    .target(name: "FlipEngine", dependencies: ["FlipWire", "Hashing"]),
    .target(name: "FlipWire", dependencies: ["FlipProtocol", "FlipScene", "Posix"]),
  ])

let worker = folder(
  "Worker",
  [
    .executableTarget(
      name: "flipd-worker", dependencies: ["FlipCodecs", "FlipMedia", "FlipRenderer", "FlipWire"],
      linkerSettings: quietLinker),
    // It must not depend on COpenGL: it decides how a frame is painted, and is tested without pixels.
    .target(name: "FlipPlanner", dependencies: ["FlipScene", "FlipPixels", "Shaders"]),
    .target(name: "FlipRenderer", dependencies: ["FlipPlanner", "COpenGL", "Posix"]),
    .target(name: "FlipMedia", dependencies: ["FlipPixels", "FlipWire", "CMedia", "CFaces"]),
    .target(name: "FlipCodecs", dependencies: ["FlipPixels", "FlipWire", "CCodecs", "CCodecLibraries"]),
    .target(name: "FlipPixels", dependencies: ["CPixels"]),
  ])

let frontends = folder(
  "Frontends",
  [
    .executableTarget(
      name: "flipd", dependencies: ["FlipService", "FlipBatch", "FlipPreview", "FlipPresets"],
      linkerSettings: quietLinker),
    .target(name: "FlipService", dependencies: ["FlipEngine", "FlipHTTP", "CService"]),
    .target(name: "FlipBatch", dependencies: ["FlipRemote", "FlipTables"]),
    .target(name: "FlipPreview", dependencies: ["FlipEngine", "FlipHTTP", "FlipPixels", "FlipTables", "PreviewPage"]),
    .target(name: "PreviewPage", resources: previewPage.map { .embedInCode($0) }),
    .target(name: "FlipPresets", dependencies: ["FlipEngine", "FlipTables"]),
    .target(name: "FlipRemote", dependencies: ["FlipClient", "FlipEngine"]),
    .target(name: "FlipClient", dependencies: ["FlipScene", "Posix"]),
  ])

let support = folder(
  "Support",
  [
    .target(name: "Posix", dependencies: ["CPosix"]),
    .target(name: "CPosix"),
    .target(name: "Hashing", dependencies: ["CNettle"]),
    .systemLibrary(name: "CNettle", providers: [.apt(["nettle-dev"])]),
    .systemLibrary(name: "CService", providers: [.apt(["libsqlite3-dev", "libsystemd-dev"])]),
    .target(name: "FlipHTTP", dependencies: ["FlipJSON", "FlipProtocol", "Hashing", "Posix", "CHTTP"]),
    .systemLibrary(name: "CHTTP", providers: [.apt(["libmicrohttpd-dev"])]),
    .systemLibrary(name: "CMedia", pkgConfig: mediaPkgConfig, providers: [.apt(["libvips-dev"])]),
    // dlib is all templates, and is far too slow unless they are optimized. Debian's shared library would bring 95 MB
    // of data that flipd has no use for.
    .target(name: "CFaces", cxxSettings: [.unsafeFlags(["-O2"])], linkerSettings: [.linkedLibrary(":libdlib.a")]),
    .target(name: "COpenGL"),
    .target(name: "CPixels"),
    .target(name: "CCodecs", dependencies: ["CPixels"]),
    .systemLibrary(
      name: "CCodecLibraries",
      providers: [.apt(["libimagequant-dev", "libisal-dev", "libturbojpeg0-dev", "libwebp-dev", "zlib1g-dev"])]),
  ])

let shaderTarget = Target.target(name: "Shaders", path: "shaders", resources: shaders.map { .embedInCode($0) })

let tests: [Target] = [
  .target(name: "TestSupport", dependencies: ["Posix"], path: "Tests/TestSupport"),
  .testTarget(name: "FlipJSONTests", dependencies: ["FlipJSON"]),
  .testTarget(name: "FlipProtocolTests", dependencies: ["FlipProtocol"]),
  .testTarget(name: "FlipSceneTests", dependencies: ["FlipScene", "Posix"]),
  .testTarget(name: "FlipTablesTests", dependencies: ["FlipTables"]),
  .testTarget(name: "FlipEngineTests", dependencies: ["FlipEngine", "TestSupport"]),
  .testTarget(name: "FlipWireTests", dependencies: ["FlipWire"]),

  .testTarget(name: "FlipPlannerTests", dependencies: ["FlipPlanner", "TestSupport"]),
  .testTarget(name: "FlipMediaTests", dependencies: ["FlipMedia"]),
  .testTarget(name: "FlipCodecsTests", dependencies: ["FlipCodecs", "Posix"]),

  .testTarget(name: "FlipServiceTests", dependencies: ["FlipService", "TestSupport"]),
  .testTarget(name: "FlipBatchTests", dependencies: ["FlipBatch", "TestSupport"]),
  .testTarget(name: "FlipPreviewTests", dependencies: ["FlipPreview", "TestSupport"]),
  .testTarget(name: "FlipPresetsTests", dependencies: ["FlipPresets"]),
  .testTarget(name: "FlipClientTests", dependencies: ["FlipClient", "TestSupport"]),
  .testTarget(name: "FlipHTTPTests", dependencies: ["FlipHTTP"]),
  .testTarget(name: "PosixTests", dependencies: ["Posix"]),
  .testTarget(name: "Fuzz", dependencies: ["flipd", "TestSupport"]),
]

let package = Package(
  name: "flipd",
  products: [
    .executable(name: "flipd", targets: ["flipd"]),
    .executable(name: "flipd-worker", targets: ["flipd-worker"]),
    .library(name: "FlipScene", targets: ["FlipScene"]),
    .library(name: "FlipClient", targets: ["FlipClient"]),
  ],
  targets: model + engine + worker + frontends + support + [shaderTarget] + tests,
  cxxLanguageStandard: .cxx17
)

// SwiftPM rebuilds a module only when one of its direct dependencies has changed. One that reaches another through a
// third would keep the old layout of its types, and misbehave. So every dependency is made a direct one.
let listed = Dictionary(uniqueKeysWithValues: package.targets.map { ($0.name, $0.dependencies) })
for target in package.targets {
  var names: Set<String> = []
  var waiting = target.dependencies
  while let dependency = waiting.popLast() {
    guard case .byNameItem(let name, _) = dependency, names.insert(name).inserted else { continue }
    waiting += listed[name] ?? []
  }
  target.dependencies = names.sorted().map { .byName(name: $0) }
}
