import FlipCodecs
import FlipJSON
import FlipMedia
import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Makes a sheet on standard output of the raw frames on standard input. This runs in a worker outside the pool.
func makeSheet(_ channel: Channel<Reply, Request>) throws {
  guard let parcel = try channel.receive(waiting: true), case .encode(let setup) = parcel.message else { return }
  let plan = try setup.read(parcel.body).plan
  guard case .sheet(let layout) = plan.layout else { return }
  do {
    var sheet = SheetImage(plan, layout: layout)
    for index in 0..<plan.frames.count { try sheet.add(readFrame(bytes: plan.frameBytes), at: index) }
    try sheet.write(to: .standardOutput)
    try Descriptor.standardOutput.flush()
  } catch {
    throw Problem(error, writing: setup.outputName)
  }
}

private func readFrame(bytes count: Int) throws -> [UInt8] {
  let pipeBytes = 1 << 16
  var frame: [UInt8] = []
  frame.reserveCapacity(count)
  while frame.count < count {
    let chunk = try Descriptor.standardInput.read(upTo: min(count - frame.count, pipeBytes))
    guard !chunk.isEmpty else { throw Problem(.encoderFailed, "the frames stopped before the last") }
    frame += chunk
  }
  return frame
}

/// A sheet's pixels, as its cells come in.
private struct SheetImage {
  /// The share of a label's height that its letters take.
  private static let letterShare = 0.68
  /// Levels of a channel.
  private static let full = Int(UInt8.max)
  private static let middleGrey = 128

  private let plan: RenderPlan
  private let layout: SheetLayout
  private let fonts = FontStore()
  private var pixels: [UInt8]

  init(_ plan: RenderPlan, layout: SheetLayout) {
    self.plan = plan
    self.layout = layout
    pixels = Array(repeating: 0, count: plan.imageSize.x * plan.imageSize.y * plan.channels)
    guard let color = plan.matte?.bytes else { return }
    for index in pixels.indices { pixels[index] = color[index % color.count] }
  }

  mutating func add(_ frame: [UInt8], at index: Int) throws {
    let corner = layout.corner(ofCell: index, size: [plan.width, plan.height])
    paste(frame, at: corner)
    if layout.hasLabels { paste(try label(ofFrame: index), at: corner &+ [0, plan.height]) }
  }

  /// Copies rows that are as wide as a cell.
  private mutating func paste(_ rows: [UInt8], at corner: SIMD2<Int>) {
    let length = plan.width * plan.channels
    for y in 0..<rows.count / length {
      let start = ((corner.y + y) * plan.imageSize.x + corner.x) * plan.channels
      pixels.replaceSubrange(start..<start + length, with: rows[y * length..<(y + 1) * length])
    }
  }

  /// A strip with the frame's time. It is opaque in a transparent sheet too, so that it can be read on any page.
  private func label(ofFrame index: Int) throws -> [UInt8] {
    let size = SIMD2(plan.width, layout.labelHeight(forCellWidth: plan.width))
    let paper = (plan.matte ?? .white).bytes
    let isPaperLight = paper.reduce(0) { $0 + Int($1) } > paper.count * Self.middleGrey
    let ink = isPaperLight ? 0 : Self.full
    let opaquePaper = (paper + [UInt8.max]).prefix(plan.channels)
    var strip = Array(repeatElement(opaquePaper, count: size.x * size.y).joined())
    var text = Text(Seconds(plan.frames.time(of: index)).description)
    text.size = Double(size.y) * Self.letterShare
    text.shrink = true
    guard let picture = SetText(text, in: SIMD2<Double>(size), fonts: try fonts.system())?.whole else { return strip }
    let letters = try picture.decode(level: 0)
    let corner = SIMD2<Int>(picture.frame.origin)
    for y in 0..<min(letters.height, size.y - corner.y) {
      for x in 0..<min(letters.width, size.x - corner.x) {
        let cover = Int(letters.alpha(x: x, y: y))
        let start = ((corner.y + y) * size.x + corner.x + x) * plan.channels
        for channel in paper.indices {
          let blend = ink * cover + Int(paper[channel]) * (Self.full - cover)
          strip[start + channel] = UInt8(blend / Self.full)
        }
      }
    }
    return strip
  }

  func write(to output: Descriptor) throws {
    let size = plan.imageSize
    guard !plan.format.isRaw else {
      try output.write(RenderPlan.ppmHeader(size))
      return try output.write(pixels)
    }
    let encoded = try pixels.withUnsafeBytes { bytes in
      try plan.encode(still: Pixels(bytes, width: size.x, height: size.y, channels: plan.channels))
    }
    try output.write(encoded)
  }
}

extension Color {
  fileprivate var bytes: [UInt8] { [red, green, blue].map { UInt8(($0 * Double(UInt8.max)).rounded()) } }
}
