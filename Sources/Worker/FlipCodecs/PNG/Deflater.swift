import FlipScene

/// Makes one zlib stream.
protocol Deflater {
  /// Deflates the stream's next bytes, and appends what is ready to `output`. The last call ends the stream.
  func deflate(_ rows: FilteredRows, isLast: Bool, to output: inout [UInt8]) throws
}

extension Output.Effort {
  /// The deflater that this effort calls for. `sample` is a little of what is to come, on which settings are tried.
  func makeDeflater(sample: @autoclosure () -> FilteredRows) throws -> any Deflater {
    switch self {
    case .fast:
      return try ISALDeflater(code: .fixed, window: .whole)
    case .balanced:
      // In a photo, ISA-L's short matches cost more bits than they save, while text and patterns need them.
      return try Self.best(of: [.whole, .runsOnly], for: sample()) { try ISALDeflater(code: .perBlock, window: $0) }
    case .small:
      return try Self.best(of: [.longMatches, .allMatches], for: sample(), ZlibDeflater.init)
    }
  }

  /// A new deflater with the setting that makes the sample smallest. Of settings that are equally good, the first.
  private static func best<Setting>(
    of settings: [Setting], for sample: FilteredRows, _ make: (Setting) throws -> any Deflater
  ) throws -> any Deflater {
    var best = (setting: settings[0], size: Int.max)
    for setting in settings {
      var output: [UInt8] = []
      try make(setting).deflate(sample, isLast: true, to: &output)
      if output.count < best.size { best = (setting, output.count) }
    }
    return try make(best.setting)
  }
}
