import FlipJSON

extension Field {
  /// GIF counts plays in 16 bits.
  private static let mostPlays = Int(UInt16.max)
  private static let widestGap = 10_000

  func outputs() -> [Output]? {
    guard let count = json.items?.count else { return expected("a list of outputs, […]") }
    guard count > 0 else { return fail("give at least one output") }
    return spend(count, of: .outputs, called: "outputs") ? list(of: "outputs") { $0.output() } : nil
  }

  func output() -> Output? {
    if json.text != nil { return outputPath().map(Output.init(path:)) }
    if json.items != nil {
      report("should be a path or an object; a list of outputs goes in \"outputs\"", code: .wrongValue)
      return nil
    }
    guard json.members != nil else { return expected("a path or an object") }
    guard isObject(of: Keys.output) else { return nil }
    for other in ["frames", "count"] where self["times"] != nil {
      self[other]?.report("\"\(other)\" cannot stand beside \"times\"; keep one of them")
    }
    return Output { output in
      output.path = self["path"]?.outputPath()
      output.format = self["format"]?.format()
      output.frames = self["frames"]?.frameRange()
      output.times = self["times"]?.list(of: "times") { $0.nonNegative() }
      if self["times"]?.json.items?.isEmpty == true { self["times"]?.report("give at least one time") }
      output.count = self["count"]?.integer(in: 1...Self.largestWhole)
      output.pixelRatio = self["pixelRatio"]?.positive()
      output.fps = self["fps"]?.frameRate()
      output.columns = self["columns"]?.integer(in: Output.columnCounts)
      output.gap = self["gap"]?.integer(in: 0...Self.widestGap)
      output.labels = self["labels"]?.bool() ?? false
      output.matte = self["matte"]?.matte()
      output.quality = self["quality"]?.integer(in: Output.qualities)
      output.lossy = self["lossy"]?.integer(in: 0...100)
      output.effort = self["effort"]?.choice()
      output.maxBytes = self["maxBytes"]?.integer(in: 1...Self.largestWhole)
      output.loop = self["loop"]?.bool() ?? true
      output.plays = self["plays"]?.integer(in: 1...Self.mostPlays)
      if !output.loop, output.plays ?? 1 > 1 {
        self["plays"]?.report("\"loop\": false means one play; keep one of the two keys")
      }
    }
  }

  private func matte() -> Output.Matte? { isNone ? .transparent : color().map(Output.Matte.color) }

  private func format() -> FileFormat? {
    json.text.flatMap(FileFormat.init(named:)) ?? choice(among: FileFormat.all.map { ($0.name, $0) })
  }

  private func outputPath() -> String? {
    guard let path = json.text, !path.isEmpty else { return expected("a file's path") }
    do {
      _ = try PathPattern(path)
      return path
    } catch {
      return fail(error.detail)
    }
  }

  private func frameRange() -> ClosedRange<Int>? {
    guard let ends = pair("[first, last]", each: { $0.integer(in: 0...Self.largestWhole).map(Double.init) }) else {
      return nil
    }
    return ends.x <= ends.y ? Int(ends.x)...Int(ends.y) : fail("the first frame comes after the last; swap them")
  }
}

extension JSON {
  /// The outputs of a job that is not read yet, whichever key has them, each with its pointer.
  package var outputEntries: [(pointer: String, json: JSON)] {
    if let items = self["outputs"]?.items { return items.enumerated().map { ("/outputs/\($0)", $1) } }
    guard let output = self["output"], !output.isNull else { return [] }
    return [("/output", output)]
  }

  /// The path of an output that is not read yet, which is either text or an object.
  package var outputPath: String? { text ?? self["path"]?.text }
}
