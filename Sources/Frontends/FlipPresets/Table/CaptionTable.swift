import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipTables
import FlipWire

/// The table of `--captions`.
struct CaptionTable {
  private struct Entry {
    let line: Int
    let file: String
    let caption: String?
    let hold: Double?
    let direction: SlideDirection

    var isBlank: Bool { file.isEmpty && caption == nil && hold == nil && direction.origin == nil }
  }

  private enum Column: String, CaseIterable { case file, caption, hold, views, transition, trim, rate }

  private static let columns = Column.allCases.map(\.rawValue)
  private static let mostBytes = 64 << 20
  private static let holds = 0...1e9
  private static let mostMistakes = 100
  /// The rows that name no file after this many are only counted.
  private static let mostNamed = 20

  private let name: String
  private var entries: [Entry] = []
  private var readersWarnings: [Diagnostic] = []

  /// `-` is standard input. A problem names the table.
  init(at path: String, options: Tables.Options) throws {
    let file = InputFile(path)
    do {
      let bytes = try file.read(limit: Self.mostBytes)
      guard bytes.count <= Self.mostBytes else {
        throw Problem(.tooLarge, "is too large for captions", remedy: "is it the right file?")
      }
      try self.init(bytes, named: file.name, options: options)
    } catch {
      throw (error as? Problem ?? Problem(.badInput, "cannot be read: \(error)")).inFile(file.name)
    }
  }

  /// Throws the mistakes of all rows as one problem.
  init(_ bytes: [UInt8], named name: String, options: Tables.Options = .init()) throws(Problem) {
    self.name = name
    var options = options
    options.prefersFullerSheet = true
    let optional = Set(Self.columns).subtracting([Column.file.rawValue])
    let table = try Tables.read(bytes, named: name, columns: Self.columns, optional: optional, options: options)
    var warnings = table.otherColumns.prefix(Self.mostNamed).map(Self.warning(ofUnknownColumn:))
    if table.count == 0 { warnings.append(.warning(.badInput, "the table has no rows")) }
    readersWarnings = warnings
    var mistakes: [Diagnostic] = []
    for index in 0..<table.count where mistakes.count < Self.mostMistakes {
      let row = table[index]
      do {
        entries.append(try Self.entry(of: row, in: name))
      } catch {
        mistakes.append(Diagnostic(.badInput, error.detail, origin: .init(line: row.line)))
      }
    }
    try Problem.check(mistakes)
  }

  private static func entry(of row: Row, in name: String) throws(Problem) -> Entry {
    var cells: [Column: Cell] = [:]
    for case (let column, let cell?) in zip(Column.allCases, try row.cells.get()) where !cell.text.trimmed.isEmpty {
      if let failure = cell.failure { throw Problem(.badInput, "\(Suggestion.quote(column.rawValue)) \(failure)") }
      cells[column] = cell
    }
    var direction = SlideDirection()
    direction.stops = try cells[.views].map { cell throws(Problem) in try Stop.list(cell.text) }
    direction.transition = try cells[.transition].map { cell throws(Problem) in
      try Transition(typed: cell.text.trimmed)
    }
    direction.trim = try cells[.trim].map(SlideDirection.trim)
    direction.rate = try cells[.rate].map(SlideDirection.rate)
    if direction != SlideDirection() { direction.origin = .init(file: name, line: row.line) }
    // Word and PowerPoint break a line with a vertical tab, which would be drawn as a box.
    let caption = cells[.caption].map { String($0.text.trimmed.map { $0.isNewline ? "\n" : $0 }) }
    return Entry(
      line: row.line, file: cells[.file]?.text.trimmed ?? "", caption: caption, hold: try cells[.hold].map(hold),
      direction: direction)
  }

  private static func hold(in cell: Cell) throws(Problem) -> Double {
    let text = cell.text.trimmed
    if let hold = cell.number ?? Quantity.read(text, units: Quantity.time), holds.contains(hold) { return hold }
    let advice = cell.ambiguityNote ?? "if it is part of the caption, put that in double quotes"
    throw Problem(.badInput, "the hold should be seconds, such as 2.5, not \(Suggestion.quote(text))", remedy: advice)
  }

  /// Whether a row asks for a view of a picture's faces.
  var mentionsFaces: Bool { entries.contains { $0.direction.stops?.contains { $0.place == .faces } == true } }

  /// Gives the slides what their rows say, and returns what to warn of. A row may also name a file in `leftOut`,
  /// of which the user has been told.
  func apply(to slides: inout [Slideshow.Slide], leftOut: [String] = []) -> [Diagnostic] {
    let names = SlideNames(slides.map(\.path) + leftOut)
    var warnings = readersWarnings
    var strays: [Entry] = []
    var takenBy: [Int: Int] = [:]
    for entry in entries where !entry.isBlank {
      let matches = names.indices(of: entry.file)
      if matches.isEmpty { strays.append(entry) }
      for index in matches where index < slides.count {
        if let earlier = takenBy.updateValue(entry.line, forKey: index) {
          let path = Problem.quote(path: slides[index].path)
          warnings.append(Self.warning("\(path) is on line \(earlier) too, which is passed over", line: entry.line))
        }
        slides[index].caption = entry.caption
        slides[index].hold = entry.hold
        slides[index].direction = entry.direction
      }
    }
    for entry in strays.prefix(Self.mostNamed) {
      warnings.append(Self.warning(ofStray: entry, among: names))
    }
    if strays.count > Self.mostNamed {
      warnings.append(Self.warning("\(strays.count) rows name no file, and only the first \(Self.mostNamed) are named"))
    }
    return warnings.map { $0.changing { $0.origin.file = name } }
  }

  private static func warning(_ message: String, remedy: String? = nil, line: Int? = nil) -> Diagnostic {
    Diagnostic(.inputNotFullyUsed, message, remedy: remedy, origin: .init(line: line)).asWarning
  }

  private static func warning(ofUnknownColumn name: String) -> Diagnostic {
    // A header often carries its unit, as in "Hold (s)".
    let meant = Suggestion.nearMiss(of: String(name.prefix { $0 != "(" }), among: columns)
    let remedy = meant.map { "did you mean \"\($0)\"?" } ?? "the columns are \(columns.joined(separator: ", "))"
    return warning("the column \(Suggestion.quote(name)) is not known, so it is passed over", remedy: remedy)
  }

  private static func warning(ofStray entry: Entry, among names: SlideNames) -> Diagnostic {
    guard !entry.file.isEmpty else { return warning("the row names no file, so it is passed over", line: entry.line) }
    let remedy = names.nearMiss(of: entry.file).map { "did you mean \(Suggestion.quote($0))?" }
    return warning("\(Suggestion.quote(entry.file)) names no file of the show", remedy: remedy, line: entry.line)
  }
}
