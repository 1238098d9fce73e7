import FlipCodecs
import FlipPixels
import Testing

private let background: [UInt8] = [201, 33, 77]

/// The pixels that a GIF of one picture shows.
private func shown(_ picture: Picture, quality: Int) throws -> [UInt8] {
  var settings = CodecSettings()
  settings.quality = quality
  let file = try picture.withPixels { try GIFEncoder.encode($0, settings: settings) }
  return try GIFReader(file).frames[0]
}

private func noisePixel(_ noise: inout Noise) -> [UInt8] { (0..<Pixels.rgb).map { _ in UInt8(noise.next(below: 256)) } }

@Test(arguments: [1, 20, 100])
func aFlatAreaBesideAPhotoKeepsItsExactColor(quality: Int) throws {
  var noise = Noise()
  let picture = Picture(width: 64, height: 64) { _, y in y < 32 ? noisePixel(&noise) : background }
  let lowerHalf = picture.bytes.count / 2
  #expect(try shown(picture, quality: quality).suffix(lowerHalf) == picture.bytes.suffix(lowerHalf))
}

@Test(arguments: [(1, 4), (20, 51), (100, 255)])
func theQualityLimitsTheColors(quality: Int, limit: Int) throws {
  var noise = Noise()
  let bytes = try shown(Picture(width: 64, height: 64) { _, _ in noisePixel(&noise) }, quality: quality)
  let colors = Set(stride(from: 0, to: bytes.count, by: Pixels.rgb).map { bytes[$0..<$0 + Pixels.rgb] })
  #expect((limit / 2...limit).contains(colors.count))
}

@Test func aSurveyFindsTheLowestQualityThatHoldsADrawing() throws {
  func lowestFaithfulQuality(of picture: Picture) throws -> Int? {
    var survey = GIFSurvey()
    picture.withPixels { survey.add($0) }
    return try survey.lowestFaithfulQuality()
  }
  var noise = Noise()
  let fortyColors = Picture(width: 80, height: 50) { x, y in [UInt8(x / 10 * 36), UInt8(y / 10 * 60), 0] }
  #expect(try lowestFaithfulQuality(of: fortyColors) == 20)
  #expect(try lowestFaithfulQuality(of: Picture(width: 64, height: 64) { _, _ in noisePixel(&noise) }) == nil)
}
