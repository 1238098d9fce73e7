/// The files of one output.
package struct OutputFiles: Sendable {
  package let pattern: PathPattern
  private let numbers: Range<Int>

  /// To be compared with others, `pattern` must be spelled in the one way that its folder has.
  package init(_ pattern: PathPattern, of plan: RenderPlan) {
    self.pattern = pattern
    numbers = plan.fileNumbers
  }

  /// A path that both outputs would write, if there is one.
  package func shared(with other: OutputFiles) -> String? {
    // Where two runs of numbered names meet, one of them has its first or its last name in the other.
    (ends + other.ends).first { contains($0) && other.contains($0) }
  }

  private var ends: [String] { [numbers.lowerBound, numbers.upperBound - 1].map(pattern.path) }

  private func contains(_ path: String) -> Bool {
    pattern.isNumbered ? pattern.number(in: path).map(numbers.contains) == true : pattern.prefix == path
  }
}
