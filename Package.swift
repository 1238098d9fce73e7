// swift-tools-version: 6.0
import PackageDescription

let shaders = [
  "rectangle.vert", "flat.frag", "coverage.glsl", "face.frag", "shadow.frag", "curl.frag", "transition.frag",
]

let package = Package(
  name: "flipd",
  products: [
    .library(name: "FlipScene", targets: ["FlipScene"])
  ],
  targets: [
    .target(name: "FlipScene", dependencies: ["FlipJSON"]),
    .target(name: "FlipRenderer", dependencies: ["FlipScene", "FlipPixels", "Shaders", "COpenGL", "Posix"]),
    .target(name: "Shaders", path: "shaders", resources: shaders.map { .embedInCode($0) }),
    .target(name: "FlipPixels", dependencies: ["CPixels"]),
    .target(name: "CPixels"),
    .target(name: "COpenGL"),
    .target(name: "FlipJSON"),
    .target(name: "Posix", dependencies: ["CPosix"]),
    .target(name: "CPosix"),
  ]
)
