import CMedia
import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire
import Posix
import Testing

@testable import FlipMedia

/// The tests that call the C libraries. They run one at a time, as in a worker, since libvips keeps one error message
/// for the whole process.
@Suite(.serialized) struct Media {}

private let start: Result<Void, any Error> = Result {
  let tests = Path.split(Path.split(#filePath).folder).folder
  Host.setEnvironment("FONTCONFIG_FILE", to: tests + "/fonts.conf")
  UserLocale.removeFromEnvironment()
  try Vips.start()
}

func startLibraries() throws { try start.get() }

/// A file in memory with these bytes.
func asset(_ bytes: [UInt8]) throws -> AssetFile {
  try startLibraries()
  let escapes = bytes.map { ($0 < 16 ? "%0" : "%") + String($0, radix: 16) }
  return try AssetFile(.dataURI("data:," + escapes.joined()))
}

func ascii(_ text: String) -> [UInt8] { Array(text.utf8) }

func littleEndian(_ number: Int, _ size: Int) -> [UInt8] {
  (0..<size).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
}

func bigEndian(_ number: Int, _ size: Int) -> [UInt8] { littleEndian(number, size).reversed() }

func joined(_ parts: [UInt8]...) -> [UInt8] { parts.flatMap { $0 } }

/// An MP4 box with this body.
func box(_ name: String, _ parts: [UInt8]...) -> [UInt8] {
  let body = parts.flatMap { $0 }
  return joined(bigEndian(8 + body.count, 4), ascii(name), body)
}

func info(of bytes: [UInt8]) throws -> AssetInfo { try ImageFile(asset(bytes)).info(limits: Limits()) }

/// The whole image, as the renderer would get it.
func decode(_ bytes: [UInt8], level: Int = 0) throws -> Bitmap {
  let region = Rect(origin: .zero, size: try info(of: bytes).size)
  return try ImageFile(asset(bytes)).decode(region: region, level: level)
}

/// What is wrong with an input that `body` must refuse.
func refusal(code: Problem.Code = .badInput, _ body: () throws -> Any) throws -> String {
  let problem = try #require(throws: Problem.self) { _ = try body() }
  #expect(problem.code == code)
  return problem.detail
}

/// A grey picture of fine detail, as libvips saves it. `recipe` is the name of a saver, and then flags to turn on.
func saved(as recipe: String, side: Int = 64) throws -> [UInt8] {
  try startLibraries()
  let pixels = try UnsafeMutableRawBufferPointer.forRaster(side * side)
  for index in pixels.indices { pixels[index] = UInt8(index * index % 251) }
  let image = try Raster(taking: pixels, size: [side, side], bands: 1, format: VIPS_FORMAT_UCHAR)
  let parts = recipe.split(separator: " ").map(String.init)
  let operation = try GLibObject(vips_operation_new("\(parts[0])save_target"))
  let target = try GLibObject(vips_target_new_to_memory())
  flipd_set_object(operation.pointer, "in", image.pointer)
  flipd_set_object(operation.pointer, "target", target.pointer)
  for flag in parts.dropFirst() { vips_object_set_argument_from_string(operation.typed(), flag, "true") }
  try #require(vips_object_build(operation.typed()) == 0, "\(VipsError())")
  let blob = try #require((target.typed() as UnsafeMutablePointer<VipsTarget>).pointee.blob)
  var length = 0
  let bytes = vips_blob_get(blob, &length)
  return Array(UnsafeRawBufferPointer(start: bytes, count: length))
}

extension Bitmap {
  /// Premultiplied red, green, blue and alpha.
  func pixel(_ x: Int, _ y: Int) -> [Int] { [2, 1, 0, 3].map { Int(row(y)[4 * x + $0]) } }

  /// The red of every pixel, row by row.
  var reds: [Int] { (0..<width * height).map { pixel($0 % width, $0 / width)[0] } }
}
