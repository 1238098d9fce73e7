import FlipPixels
import FlipWire

extension PictureStream.PixelFormat {
  var isPlanar: Bool { [.yuv420p, .yuvj420p, .yuv420p10le].contains(self) }
  var isDeep: Bool { [.yuv420p10le, .rgb48le, .rgba64le].contains(self) }
  var channels: Int { self == .rgba || self == .rgba64le ? 4 : 3 }
}

// What ffmpeg is asked to do with a clip's frames, and the form in which they then come.
extension PictureStream {
  var frameBytes: Int {
    let pixels = size.x * size.y
    let samples = pixelFormat.isPlanar ? pixels + pixels / 2 : pixels * pixelFormat.channels
    return samples * (pixelFormat.isDeep ? 2 : 1)
  }

  /// What makes a whole frame of each pair of fields. It reads the frame before and the frame after.
  var deinterlacing: [String] {
    guard let interlacing else { return [] }
    // The filter doubles every stamp, to make room for frames between them.
    return ["bwdif=mode=send_frame:deint=\(interlacing == .all ? "all" : "interlaced")", "settb=intb*2"]
  }

  /// What gives every frame the same size and form. Where a clip changes its shape, a frame is fitted between bars.
  var fitting: [String] {
    /// One side of the fitted frame. It is even, for the sake of chroma, and whole unless it falls short by 2%.
    func side(_ whole: Int, inProportion length: String) -> String {
      "'if(gt(\(length),\(whole)*0.98),\(whole),min(2*max(round(\(length)/2),1),\(whole)))'"
    }
    let width = side(size.x, inProportion: "\(size.y)*dar")
    let height = side(size.y, inProportion: "\(size.x)/dar")
    let range = isFullRange ? "pc" : "tv"
    let colours = pixelFormat.isPlanar ? "out_range=\(range)" : "in_color_matrix=\(matrix.rawValue)"
    return [
      "scale=w=\(width):h=\(height):in_range=\(range):\(colours):flags=bicubic+accurate_rnd+full_chroma_int",
      "format=" + pixelFormat.rawValue,
      "pad=\(size.x):\(size.y):-1:-1:eval=frame:color=\(hasAlpha ? "black@0" : "black")",
      // `pad` works in a form of its own where it cannot in this one.
      "format=" + pixelFormat.rawValue,
    ]
  }

  /// What turns a frame upright.
  var turning: [String] {
    guard swapsAxes else { return (flipsAcross ? ["hflip"] : []) + (flipsDown ? ["vflip"] : []) }
    let direction = flipsAcross ? (flipsDown ? "clock_flip" : "clock") : (flipsDown ? "cclock" : "cclock_flip")
    return ["transpose=" + direction]
  }

  /// Nil unless its frames come as planes of ten bits.
  var lightTables: LightTables? {
    guard pixelFormat == .yuv420p10le, let transfer = Transfer(code: transferCode, television: .sRGB),
      let matrix = Primaries.coded(primariesCode)?.matrix
    else { return nil }
    return LightTables(isFullRange: isFullRange, light: transfer.light, matrix: matrix, sRGBLight: Transfer.sRGB.light)
  }

  var planeCoding: PlaneCoding {
    // The shares of red and of blue in luma, from ITU-T H.273.
    let (red, blue) =
      switch matrix {
      case .bt601: (0.299, 0.114)
      case .bt709: (0.2126, 0.0722)
      case .bt2020: (0.2627, 0.0593)
      case .smpte240m: (0.212, 0.087)
      case .fcc: (0.30, 0.11)
      }
    return PlaneCoding(red: red, blue: blue, isFullRange: isFullRange, hasChromaOnLeft: hasChromaOnLeft)
  }
}
