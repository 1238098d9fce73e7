import FlipPresets
import FlipProtocol
import FlipScene

extension Option {
  fileprivate static let pages = Option(
    "pages", "A-B", help: "The pages to show, from 1. A- goes to the end, and all is all. Default: 1-12.")
  fileprivate static let binding = Option(
    "binding", "SIDE", choices: Book.Binding.allCases.map(\.rawValue),
    help: "left, the default, or right for Arabic, Hebrew and manga, or top for a calendar.")
  fileprivate static let cover = Option(
    "cover", "KIND", choices: Book.Cover.allCases.map(\.rawValue),
    help: "hard, the default, or soft, or none for a book that is always open.")
  fileprivate static let turnDuration = Option("duration", "SECONDS", help: "Of one leaf's turn.")
  fileprivate static let spreadHold = Option("hold", "SECONDS", help: "On each spread, between turns.")
}

extension Command {
  static let book = Command(
    name: "book", operands: "PDF|FOLDER|IMAGE…", operandCount: 1...Int.max,
    summary: "Makes a book that turns through its pages and closes again.",
    options: Option.overrides + [.pages, .binding, .cover, .showSize, .turnDuration, .spreadHold, .length]
      + [.audio, .background, .motionBlur, .printJob, .preview] + Option.page + Option.engine,
    example: "flipd book catalogue.pdf -o look-inside.webp"
  ) { arguments in
    let run = try PresetRun(arguments)
    let preset = try arguments.bookPreset(for: run.request)
    if run.previews { return try run.preview(called: "book") { try preset.job(on: $0) } }
    let engine = try run.startEngine()
    let status = try run.finish(preset.job(on: engine), on: engine)
    if status == .done, !run.onlyPrints, let output = run.request.outputFile {
      Terminal.warn(preset.note(output: output))
    }
    return status
  }
}

extension Arguments {
  fileprivate func bookPreset(for request: ShowRequest) throws -> BookPreset {
    var preset = BookPreset(request)
    let binding = try value(.binding, "left, right or top") { Book.Binding(rawValue: $0.lowercased()) }
    let cover = try value(.cover, "hard, soft or none") { Book.Cover(rawValue: $0.lowercased()) }
    preset.book.binding = binding ?? preset.book.binding
    preset.book.cover = cover ?? preset.book.cover
    preset.book.range = try value(.pages, "all, or two page numbers in order, such as 1-20", read: Self.pageRange)
    if request.show.duration ?? 1 < Book.shortestTurn {
      throw Problem(.badUsage, "--duration should be at least \(Book.shortestTurn) s")
    }
    return preset
  }

  private static func pageRange(_ text: String) -> ClosedRange<Int>? {
    let all = 1...Book.lastPossiblePage
    if text.lowercased() == "all" { return all }
    let ends = text.split(omittingEmptySubsequences: false) { "-–".contains($0) }
    guard ends.count <= 2, let first = Int(ends[0]), let end = ends.last,
      let last = end.isEmpty ? all.upperBound : Int(end), all.contains(first), first <= last
    else { return nil }
    return (first...last).clamped(to: all)
  }
}
