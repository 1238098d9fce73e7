/// What LibreOffice's flat XML tells of a workbook, and its CSV does not.
///
/// It looks only at the attributes of a few tags. LibreOffice escapes every `<` and `"` of a user's text in them.
struct WorkbookOutline {
  private static let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")]
  /// LibreOffice writes a plain true or false as a formula.
  private static let constants = ["of:=TRUE()", "of:=FALSE()"]
  /// Excel puts this before its newer functions, and LibreOffice leaves it on those that it does not have.
  private static let foreignMark = "_xlfn."

  private(set) var sheets: [(name: String, isHidden: Bool)] = []
  /// A function that LibreOffice lacks, in a formula that hides the lack, as `IFERROR(FILTER(…), "")` does. It computes
  /// every array formula anew, so such a cell has lost its value with no sign of that.
  private(set) var hiddenFailure: String?
  private var formulas = 0
  private var formulasOfZero = 0

  /// Libraries such as XlsxWriter store 0 for every formula, and leave the work to the spreadsheet.
  var lacksResults: Bool { formulas > 0 && formulasOfZero == formulas }

  init(_ xml: [UInt8]) {
    var style: String?
    var hiddenStyles: Set<String?> = []
    // A chart is a document inside the workbook's, with a table of its own that is no sheet.
    var openDocuments = 0
    for piece in xml.lazy.split(separator: UInt8(ascii: "<")) {
      let tag = Tag(bytes: xml[piece.startIndex..<piece.endIndex])
      if tag.isNamed("office:document") { openDocuments += 1 }
      if tag.bytes.starts(with: "/office:document>".utf8) { openDocuments -= 1 }
      guard openDocuments == 1 else { continue }
      if tag.isNamed("style:style") {
        style = tag["style:name"]
      } else if tag.isNamed("style:table-properties"), tag["table:display"] == "false" {
        hiddenStyles.insert(style)
      } else if tag.isNamed("table:table"), let name = tag["table:name"] {
        let plain = Self.entities.reduce(name) { $0.replacing($1.0, with: $1.1) }
        sheets.append((plain, hiddenStyles.contains(tag["table:style-name"])))
      } else if tag.isNamed("table:table-cell"), let formula = tag["table:formula"] {
        note(formula, in: tag)
      }
    }
  }

  private mutating func note(_ formula: String, in cell: Tag) {
    if Self.constants.contains(formula) { return }
    formulas += 1
    let isZero =
      cell["office:value"] == "0" || cell["office:date-value"] == "1899-12-30"
      || cell["office:time-value"] == "PT00H00M00S" || cell["office:boolean-value"] == "false"
    let isArray = cell["table:number-matrix-rows-spanned"] != nil
    if isZero || isArray { formulasOfZero += 1 }
    guard isArray, cell["calcext:value-type"] != "error", let mark = formula.firstRange(of: Self.foreignMark) else {
      return
    }
    hiddenFailure = formula[mark.upperBound...].prefix { $0 != "(" }.split(separator: ".").last?.uppercased()
  }

  /// The text from one `<` to the next.
  private struct Tag {
    let bytes: ArraySlice<UInt8>

    func isNamed(_ name: String) -> Bool {
      bytes.starts(with: name.utf8) && bytes.dropFirst(name.utf8.count).first == UInt8(ascii: " ")
    }

    subscript(attribute: String) -> String? {
      // Names and values take turns between the quotes.
      let pieces = bytes.split(separator: UInt8(ascii: "\""), omittingEmptySubsequences: false)
      let label = " \(attribute)=".utf8.reversed()
      let place = stride(from: 0, to: pieces.count - 1, by: 2).first { pieces[$0].reversed().starts(with: label) }
      return place.map { String(decoding: pieces[$0 + 1], as: UTF8.self) }
    }
  }
}
