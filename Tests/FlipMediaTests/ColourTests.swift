import CMedia
import Testing

@testable import FlipMedia

@Suite struct TransferTests {
  @Test(arguments: [(0, 0), (10, 0.003035), (128, 0.215861), (255, 1)])
  func sRGBHasItsPublishedValues(level: Double, light: Double) {
    #expect(abs(Transfer.sRGB.light(of: level / 255) - light) < 1e-6)
  }

  /// ITU-R BT.2408 puts a grey card, of 26 candelas a square metre beside white's 203, at 38% in both.
  @Test(arguments: [Transfer.pq, .hlg]) func aGreyCardKeepsItsLight(transfer: Transfer) {
    #expect(abs(transfer.light(of: 0.38) - 26.0 / 203) < 0.002)
  }

  /// It puts white at 58% and 75%. That is as far above the knee of 0.25 as there is room, so it gets about half of it.
  @Test(arguments: [(Transfer.pq, 0.5807), (.hlg, 0.75)]) func whiteIsDimmed(transfer: Transfer, sample: Double) {
    #expect(abs(transfer.light(of: sample) - 0.63) < 0.006)
  }

  @Test(arguments: [Transfer.sRGB, .gamma(2.2), .pq, .hlg]) func lightRisesFromBlackAndNeverClips(transfer: Transfer) {
    let lights = (0...255).map { transfer.light(of: Double($0) / 255) }
    #expect(lights[0] == 0 && lights[255] <= 1)
    #expect(zip(lights, lights.dropFirst()).allSatisfy(<))
  }

  @Test func codesAreThoseOfH273() {
    let transfers = [1, 3, 8, 13, 16, 17, 18].map { Transfer(code: $0, television: .gamma(2.4)) }
    #expect(transfers == [.gamma(2.4), nil, .gamma(1), .sRGB, .pq, nil, .hlg])
  }
}

extension Media {
  @Suite struct Colours {
    private func converted(_ rgb: [UInt8], from space: ColourSpace) throws -> [UInt8] {
      try startLibraries()
      let pixels = try UnsafeMutableRawBufferPointer.forRaster(3)
      pixels.copyBytes(from: rgb)
      let image = try Raster(taking: pixels, size: [1, 1], bands: 3, format: VIPS_FORMAT_UCHAR)
      var result: [UInt8] = []
      try space.converting(image).forEachStrip(rows: 1) { pixels, _ in result += pixels }
      return result
    }

    /// The first is printed in ITU-R BT.2407. The second is for Display P3.
    @Test(
      arguments: [
        (9, [1.6605, -0.5876, -0.0728, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1187]),
        (12, [1.2249, -0.2249, 0, -0.0421, 1.0421, 0, -0.0196, -0.0786, 1.0983]),
      ] as [(Int, [Float])])
    func matricesAreThePublishedOnes(code: Int, expected: [Float]) throws {
      let matrix = try #require(Primaries.coded(code)?.matrix)
      #expect(matrix.count == 9 && zip(matrix, expected).allSatisfy { abs($0 - $1) < 0.001 })
    }

    @Test(arguments: [4, 5, 6, 8, 11, 22]) func whiteStaysWhite(code: Int) throws {
      let matrix = try #require(Primaries.coded(code)?.matrix)
      for row in 0..<3 { #expect(abs(matrix[3 * row..<3 * row + 3].reduce(0, +) - 1) < 0.001) }
    }

    @Test func primariesOnOnePointHaveNoMatrix() {
      #expect(Primaries(red: .zero, green: .zero, blue: .zero, white: .zero).matrix == nil)
      #expect(Primaries(red: [0.3, 0.3], green: [0.3, 0.3], blue: [0.3, 0.3]).matrix == nil)
    }

    @Test func whatMeansSRGBIsNotConverted() {
      #expect(ColourSpace(primariesCode: 1, transferCode: 13).isSRGB)
      #expect(ColourSpace(gamma: 1 / 0.45455, primaries: .sRGB).isSRGB)
      #expect(!ColourSpace(gamma: 1.8, primaries: .sRGB).isSRGB)
      #expect(!ColourSpace(primariesCode: 12, transferCode: 13).isSRGB)
    }

    @Test func unknownCodesAreDrawnAsSRGBWithAWarning() {
      let space = ColourSpace(primariesCode: 99, transferCode: 13)
      #expect(space.isSRGB && space.warning?.contains("(primaries 99, transfer 13)") == true)
    }

    @Test func linearLightGetsTheCurveOfSRGB() throws {
      // A fifth of the light is 123.6.
      let result = try converted([0, 51, 255], from: .linear)
      #expect(result[0] == 0 && (123...124).contains(result[1]) && result[2] == 255)
    }

    @Test func theNarrowRangeIsStretched() throws {
      let space = ColourSpace(primariesCode: 1, transferCode: 13, isFullRange: false)
      #expect(try converted([5, 16, 235], from: space) == [0, 0, 255])
    }
  }
}
