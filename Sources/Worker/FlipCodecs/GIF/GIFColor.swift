/// A pixel as the GIF kernels take it: either opaque, or clear with all bits 0.
struct GIFColor: Equatable {
  static let clear = GIFColor(word: 0)

  private static let greenShift: UInt32 = 8
  private static let blueShift: UInt32 = 16
  private static let opaqueAlpha: UInt32 = 0xff00_0000

  /// Red is in the lowest byte, and alpha in the highest.
  let word: UInt32

  init(word: UInt32) { self.word = word }

  init(red: UInt8, green: UInt8, blue: UInt8) {
    word = Self.opaqueAlpha | UInt32(blue) << Self.blueShift | UInt32(green) << Self.greenShift | UInt32(red)
  }

  var red: UInt8 { UInt8(truncatingIfNeeded: word) }
  var green: UInt8 { UInt8(truncatingIfNeeded: word >> Self.greenShift) }
  var blue: UInt8 { UInt8(truncatingIfNeeded: word >> Self.blueShift) }

  func squaredDistance(to other: GIFColor) -> Int {
    let red = Int(red) - Int(other.red)
    let green = Int(green) - Int(other.green)
    let blue = Int(blue) - Int(other.blue)
    return red * red + green * green + blue * blue
  }
}
