import FlipScene
import Testing

@testable import FlipMedia

extension Media {
  @Suite struct Sniffing {
    @Test(arguments: [("jpeg", "JPEG"), ("png", "PNG"), ("webp", "WebP"), ("gif", "GIF"), ("tiff", "TIFF")])
    func savedFilesAreKnownByTheirContent(saver: String, name: String) throws {
      let file = try saved(as: saver, side: 24)
      #expect(try ImageFormat(of: asset(file)).rawValue == name)
      #expect(try info(of: file).size == [24, 24])
    }

    @Test func otherFormatsAreKnownByTheirStart() throws {
      let starts: [(ImageFormat, [UInt8])] = [
        (.jxl, [0xff, 0x0a, 0, 0]),
        (.bmp, joined(ascii("BM"), littleEndian(0, 8), littleEndian(54, 4), littleEndian(40, 4))),
        (.netpbm, ascii("P5 1 1 255 x")),
        (.svg, ascii("\u{feff} \n<svg/>")),
        (.svg, [0xff, 0xfe, UInt8(ascii: "<"), 0]),
        (.svg, [0x1f, 0x8b, 8]),
      ]
      for (format, start) in starts { #expect(try ImageFormat(of: asset(start)) == format) }
    }

    @Test(arguments: [("heic", true), ("avif", true), ("avis", true), ("mp42", false)])
    func heifIsToldFromVideoByItsBrand(brand: String, isHEIF: Bool) {
      #expect(HEIFFile.recognises(bigEndian(16, 4) + ascii("ftyp" + brand)) == isHEIF)
    }

    @Test(arguments: ["%!PS-Adobe-3.0", "BMW is a maker of cars", "<html></html>", "P7\nWIDTH 1\n", "   "])
    func otherFilesAreNoImages(text: String) throws {
      #expect(try refusal { try info(of: ascii(text)) }.hasPrefix("is not an image that flipd reads"))
    }

    @Test func aPDFWithNoEndIsCutOff() throws {
      #expect(try refusal { try info(of: ascii("%PDF-1.7")) }.contains("cut-off or broken PDF"))
    }

    @Test func anEmptyFileIsCalledThat() throws { #expect(try refusal { try info(of: []) } == "is empty") }

    @Test func aHeaderPastTheLimitIsRefusedUnread() throws {
      let detail = try refusal(code: .limitExceeded) { try info(of: ascii("P5 2000000 1000000 255 ")) }
      #expect(detail.hasPrefix("is 2000000×1000000 pixels"))
    }
  }

  @Suite struct Levels {
    private let ramp = ascii("P2 4 2 255  0 20 100 200  40 60 120 220")

    @Test func aLevelIsTheMeanOfItsPixels() throws { #expect(try decode(ramp, level: 1).reds == [30, 160]) }

    @Test func aRegionIsCutOutBeforeItIsHalved() throws {
      let image = try ImageFile(asset(ramp))
      #expect(try image.decode(region: Rect(1, 0, 2, 2), level: 0).reds == [20, 100, 60, 120])
      #expect(try image.decode(region: Rect(1, 0, 2, 2), level: 1).reds == [75])
    }
  }
}

@Suite struct FieldsTests {
  private let fields = Fields(bytes: [1, 2, 3, 4, 5])

  @Test func numbersFollowTheByteOrder() {
    #expect(fields.number(at: 1, size: 3) == 0x020304)
    #expect(Fields(bytes: fields.bytes, isBigEndian: false).part(at: 1).number(at: 1, size: 2) == 0x0403)
  }

  @Test func whatLiesOutsideIsNothing() {
    #expect(fields.number(at: 4, size: 2) == 0)
    #expect(fields.name(at: .max) == "")
    #expect(fields.part(at: 2, count: -1).count == 0)
  }

  @Test func hugeNumbersCanStillBeAdded() {
    let huge = Fields(bytes: ArraySlice(repeating: 0xff, count: 8)).number(at: 0, size: 8)
    #expect(huge > Int(UInt32.max) && huge < .max / 1000)
  }
}
