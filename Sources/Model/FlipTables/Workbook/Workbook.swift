import FlipJSON
import FlipProtocol
import FlipScene
import Hashing
import Posix

/// The sheets of an .xlsx, .xls or .ods file, with their cells as a spreadsheet shows them.
///
/// LibreOffice reads it. Of Debian's smaller readers, xlsx2csv drops percent signs, currencies and leading zeros, and
/// Gnumeric rounds a number to its column's width.
struct Workbook: Sendable {
  /// A sheet that has some cell.
  struct Sheet: Sendable {
    let name: String
    let isHidden: Bool
    /// Separated by tabs.
    let text: [UInt8]
  }

  /// ZIP (.xlsx, .ods) and OLE (.xls).
  private static let signatures: [[UInt8]] = [[0x50, 0x4b, 3, 4], [0xd0, 0xcf, 0x11, 0xe0]]
  /// A SYLK sheet with the number 1.5. It is converted with the workbook, to show the region's decimal mark.
  private static let sample = "ID;P\nC;Y1;X1;K1.5\nE\n"
  /// A conversion takes a few seconds and some more for each megabyte, so one that takes this long is stuck.
  private static let secondsAllowed = 120
  private static let bytesPerExtraSecond = 10_000
  /// The preview reads its table again at every edit, and converting takes seconds.
  private static let latest = Monitor<(digest: Digest, workbook: Workbook)?>(nil)

  let sheets: [Sheet]
  let numbers: Cell.NumberStyle

  static func isOne(_ bytes: [UInt8]) -> Bool { signatures.contains { bytes.starts(with: $0) } }

  static func read(_ bytes: [UInt8]) throws(Problem) -> Workbook {
    let digest = Digest(of: bytes)
    if let known = latest.value, known.digest == digest { return known.workbook }
    do {
      let seconds = secondsAllowed + bytes.count / bytesPerExtraSecond
      let workbook = try ScratchFolder.use { try convert(bytes, with: LibreOffice(in: $0, mostSeconds: seconds)) }
      latest.withLock { $0 = (digest, workbook) }
      return workbook
    } catch {
      throw error as? Problem ?? Problem(.badInput, "cannot convert the workbook in $TMPDIR or /tmp: \(error)")
    }
  }

  private static func convert(_ bytes: [UInt8], with office: LibreOffice) throws -> Workbook {
    var office = office
    try office.write(bytes, to: "book")
    try office.convert(["book"], to: LibreOffice.flatXML)
    guard let outline = office.result(named: "book.fods").map(WorkbookOutline.init) else {
      throw LibreOffice.cannotOpen
    }
    if let function = outline.hiddenFailure {
      throw Problem(
        .badInput,
        "a formula uses \(Suggestion.quote(function)), which this LibreOffice cannot compute",
        remedy: "install a newer one, or save the sheet as \"CSV UTF-8\"")
    }
    office.settings.recomputes = outline.lacksResults
    try office.write(Array(sample.utf8), to: "sample.slk")
    try office.convert(["book", "sample.slk"], to: LibreOffice.shownCells)

    var sheets: [Sheet] = []
    for (name, isHidden) in outline.sheets {
      let text = office.result(named: "book-\(name).csv")
      // What a workbook remembers of other workbooks is listed as hidden sheets, but is not written.
      guard text != nil || isHidden else {
        throw Problem(
          .badInput, "LibreOffice has not written the sheet \(Suggestion.quote(name))",
          remedy: "it needs to be 7.2 or later")
      }
      if let text, !text.allSatisfy(\.isBlank) { sheets.append(Sheet(name: name, isHidden: isHidden, text: text)) }
    }
    let hasComma = office.onlySheet(of: "sample")?.contains(UInt8(ascii: ",")) == true
    return Workbook(sheets: sheets, numbers: Cell.NumberStyle(decimalMark: hasComma ? "," : ".", isCertain: true))
  }
}
