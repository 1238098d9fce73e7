import FlipProtocol
import Posix

/// Runs LibreOffice to convert spreadsheets, with a profile of its own, so that an open window of it has no say.
package struct LibreOffice {
  /// For `--convert-to`: the whole document as flat XML.
  static let flatXML = "fods"
  /// For `--convert-to`: a file `NAME-SHEET.csv` for every sheet, with tabs, in UTF-8, and with cells as they are
  /// shown.
  static let shownCells = "csv:Text - txt - csv (StarCalc):9,34,76,1,,0,false,true,true,false,false,-1"
  /// The second package would replace a desktop's LibreOffice.
  package static let remedy = "apt install libreoffice-calc, or libreoffice-calc-nogui on a server"

  static let cannotOpen = Problem(
    .badInput,
    "LibreOffice cannot open it as a workbook; it is damaged or has a password, or Calc is not installed (\(remedy))")

  /// Nil when it is not installed.
  package static var program: String? { Path.program(named: "soffice") ?? Path.program(named: "libreoffice") }

  var settings: OfficeSettings
  private let program: String
  private let scratch: ScratchFolder
  private let mostSeconds: Int

  private var folder: String { scratch.path }

  /// It reads and writes in `scratch`, and is given up on when one conversion takes more than `mostSeconds`.
  init(in scratch: ScratchFolder, mostSeconds: Int) throws(Problem) {
    guard let program = Self.program else {
      throw Problem(
        .badInput,
        "a workbook needs LibreOffice's soffice program, which is not in PATH",
        remedy: "install it (\(Self.remedy)), "
          + "or save the sheet as \"CSV UTF-8\"")
    }
    self.program = program
    self.scratch = scratch
    self.mostSeconds = mostSeconds
    settings = OfficeSettings(program: program, folder: scratch.path)
  }

  func write(_ bytes: [UInt8], to name: String) throws {
    let file = try AtomicFile(path: Path.resolve(name, in: folder))
    try file.descriptor.write(bytes)
    try file.publish()
  }

  /// Nil for a file that it has not written.
  func result(named name: String) -> [UInt8]? { try? Descriptor.reading(Path.resolve(name, in: folder)).readAll() }

  /// The one sheet of a file that it has converted to `shownCells`, whose name depends on its language.
  func onlySheet(of stem: String) -> [UInt8]? {
    (try? Folder(path: folder).names())?.first { $0.hasPrefix(stem + "-") }.flatMap(result)
  }

  func convert(_ names: [String], to format: String) throws {
    try write(Array(settings.xml.utf8), to: "profile/user/registrymodifications.xcu")
    // In a plain path, it would take `%20` for a space.
    let address = "file:///" + Path.components(folder).map(\.percentEncoded).joined(separator: "/")
    let options = [
      "-env:UserInstallation=\(address)/profile", "--headless", "--convert-to", format, "--outdir", address,
    ]
    let files = names.map { "\(address)/\($0.percentEncoded)" }
    // In a locale that is not UTF-8, or is not installed, it cannot name a file after a sheet such as "Лист1".
    let command = ["LC_ALL=C.UTF-8", program] + options + files
    guard let exit = try scratch.run(command, seconds: Double(mostSeconds)) else {
      throw Problem(
        .badInput, "LibreOffice has not read it in \(mostSeconds) s", remedy: "save the sheet as \"CSV UTF-8\"")
    }
    // Newer versions say so by their exit status. Older ones only write no file.
    if exit == .status(1) { throw Self.cannotOpen }
    guard exit == .status(0) else { throw Problem(.badInput, "LibreOffice ended with \(exit) as it read the workbook") }
  }
}
