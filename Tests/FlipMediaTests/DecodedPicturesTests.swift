import FlipPixels
import FlipScene
import Posix
import Testing

@testable import FlipMedia

extension Media {
  @Suite struct DecodedPicturesTests {
    private static let whole = Rect(0, 0, 64, 64)

    private func bytes(of bitmap: Bitmap) -> [UInt8] {
      Array(UnsafeBufferPointer(start: bitmap.storage, count: bitmap.byteCount))
    }

    @Test(arguments: [whole, Rect(3, 5, 41, 37)], [0, 1, 3])
    func aKeptPictureHasTheDecodedBytes(region: Rect, level: Int) throws {
      let file = try asset(saved(as: "heif"))
      let decoded = DecodedPictures(in: try .memoryFile())
      let image = try ImageFile(file, decoded: decoded)
      try image.keepDecoded()
      #expect(decoded.picture(stamped: file.stamp) != nil)
      let direct = try ImageFile(file).decode(region: region, level: level)
      #expect(bytes(of: try image.decode(region: region, level: level)) == bytes(of: direct))
    }

    @Test func eachStampHasItsOwnPictureAndNothingIsDecodedAgain() throws {
      let file = try asset(saved(as: "heif"))
      let decoded = DecodedPictures(in: try .memoryFile())
      try decoded.keep(Raster.run("black", ["width": .text("8"), "height": .text("8")]), stamped: "another")
      let black = try Raster.run("black", ["width": .text("64"), "height": .text("64"), "bands": .text("3")])
      try decoded.keep(black, stamped: file.stamp)
      #expect(decoded.picture(stamped: "another")?.width == 8)
      #expect(decoded.picture(stamped: "unknown") == nil)
      #expect(try ImageFile(file, decoded: decoded).decode(region: Self.whole, level: 0).reds.max() == 0)
    }

    @Test func aPictureThatCannotBeKeptIsStillDecoded() throws {
      let file = try asset(saved(as: "heif"))
      let readOnly = try Descriptor.reading(#filePath)
      for decoded in [DecodedPictures(in: try .memoryFile(), room: 1000), DecodedPictures(in: readOnly)] {
        let image = try ImageFile(file, decoded: decoded)
        try image.keepDecoded()
        #expect(decoded.picture(stamped: file.stamp) == nil)
        #expect(try image.decode(region: Self.whole, level: 0).width == 64)
      }
    }

    @Test func aJPEGIsNotKept() throws {
      let store = try Descriptor.memoryFile()
      try ImageFile(asset(saved(as: "jpeg")), decoded: DecodedPictures(in: store)).keepDecoded()
      #expect(try store.status().size == 0)
    }
  }
}
