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
      let window = try ISALDeflater.Window(bestFor: sample())
      return try ISALDeflater(code: .perBlock, window: window)
    case .small:
      return try ZlibDeflater()
    }
  }
}

extension ISALDeflater.Window {
  /// In a photo, ISA-L's short matches cost more bits than they save, while text and patterns need them. Only a trial
  /// tells which an image is.
  fileprivate init(bestFor sample: FilteredRows) throws {
    let sizeWithRuns = try ISALDeflater.deflatedSize(of: sample, window: .runsOnly)
    let sizeWithMatches = try ISALDeflater.deflatedSize(of: sample, window: .whole)
    self = sizeWithRuns < sizeWithMatches ? .runsOnly : .whole
  }
}
