import FlipPixels
import FlipWire

/// Writes the blocks of a GIF89a file.
struct GIFBlocks {
  /// What becomes of a frame's box once the frame has been shown.
  enum Disposal: UInt8 {
    case keep = 1
    case wipe = 2
  }

  private static let extensionMark: UInt8 = 0x21
  private static let applicationLabel: UInt8 = 0xff
  private static let controlLabel: UInt8 = 0xf9
  private static let imageMark: UInt8 = 0x2c
  private static let trailer: UInt8 = 0x3b
  private static let eightBitsPerChannel: UInt8 = 0x70
  private static let hasLocalTable: UInt8 = 0x80
  /// The code size 2, and one block with the codes for "clear", index 0 and "end".
  private static let onePixelOfIndexZero: [UInt8] = [2, 2, 0x44, 0x01, 0]
  private static let twoBlackColors = [UInt8](repeating: 0, count: 2 * Pixels.rgb)
  /// A block's data comes in parts that each start with their length, and this ends them.
  private static let terminator: UInt8 = 0
  private static let loopLength: UInt8 = 3
  private static let loopLabel: UInt8 = 1
  private static let repeatsForEver = 0
  private static let controlLength: UInt8 = 4
  private static let disposalShift = 2
  private static let hasClearIndex: UInt8 = 1

  var bytes: [UInt8] = []

  /// Writes the header. With nil for `plays`, the animation repeats for ever.
  mutating func begin(width: Int, height: Int, plays: Int?) {
    bytes += "GIF89a".utf8
    bytes.append(littleEndian: width, size: 2)
    bytes.append(littleEndian: height, size: 2)
    // There is no global table, so no background colour either, and pixels are square.
    bytes += [Self.eightBitsPerChannel, 0, 0]
    guard plays != 1 else { return }
    // The block counts the repeats after the first play.
    let name = "NETSCAPE2.0".utf8
    bytes += [Self.extensionMark, Self.applicationLabel, UInt8(name.count)] + name
    bytes += [Self.loopLength, Self.loopLabel]
    let repeats = plays.map { min($0 - 1, Int(UInt16.max)) }
    bytes.append(littleEndian: repeats ?? Self.repeatsForEver, size: 2)
    bytes.append(Self.terminator)
  }

  /// Says how the next image is shown.
  mutating func addControl(ticks: Int, disposal: Disposal, clearIndex: UInt8?) {
    var flags = disposal.rawValue << Self.disposalShift
    if clearIndex != nil { flags |= Self.hasClearIndex }
    bytes += [Self.extensionMark, Self.controlLabel, Self.controlLength, flags]
    bytes.append(littleEndian: min(ticks, Int(UInt16.max)), size: 2)
    bytes += [clearIndex ?? 0, Self.terminator]
  }

  /// Writes an image's place and colours. Its data must follow.
  mutating func beginImage(in box: PixelBox, table: [UInt8], bits: Int) {
    bytes.append(Self.imageMark)
    for number in [box.left, box.top, box.width, box.height] { bytes.append(littleEndian: number, size: 2) }
    bytes.append(Self.hasLocalTable | UInt8(bits - 1))
    bytes += table
  }

  /// Adds a frame of one clear pixel, which changes nothing and only lets time pass.
  mutating func addPause(ticks: Int) {
    addControl(ticks: ticks, disposal: .keep, clearIndex: 0)
    beginImage(in: .topLeftPixel, table: Self.twoBlackColors, bits: 1)
    bytes += Self.onePixelOfIndexZero
  }

  mutating func end() {
    bytes.append(Self.trailer)
  }
}
