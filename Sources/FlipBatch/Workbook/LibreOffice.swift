import FlipProtocol
import Posix

/// Runs LibreOffice to convert spreadsheets, with a profile of its own, so that an open window of it has no say.
package struct LibreOffice {
  /// For `--convert-to`: the whole document as flat XML.
  static let flatXML = "fods"
  /// For `--convert-to`: a file `NAME-SHEET.csv` for every sheet, with tabs, in UTF-8, and with cells as they are shown.
  static let shownCells = "csv:Text - txt - csv (StarCalc):9,34,76,1,,0,false,true,true,false,false,-1"
  /// The second package would replace a desktop's LibreOffice.
  package static let remedy = "apt install libreoffice-calc, or libreoffice-calc-nogui on a server"

  /// Nil when it is not installed.
  package static var program: String? { Path.program(named: "soffice") ?? Path.program(named: "libreoffice") }

  /// Whether it computes every formula anew, and does not take the results that the workbook has.
  var recomputes = false
  private let program: String
  private let folder: String

  /// It reads and writes in `folder`.
  init(in folder: String) throws(Problem) {
    guard let program = Self.program else {
      throw Problem(
        .badInput,
        "a workbook needs LibreOffice's soffice program, which is not in PATH; install it (\(Self.remedy)), "
          + "or save the sheet as \"CSV UTF-8\"")
    }
    self.program = program
    self.folder = folder
  }

  func write(_ bytes: [UInt8], to name: String) throws {
    let file = try AtomicFile(path: Path.resolve(name, in: folder))
    try file.descriptor.write(bytes)
    try file.publish()
  }

  /// Nil for a file that it has not written. Its exit status does not tell.
  func result(named name: String) -> [UInt8]? { try? Descriptor.reading(Path.resolve(name, in: folder)).readAll() }

  /// The one sheet of a file that it has converted to `shownCells`, whose name depends on its language.
  func onlySheet(of stem: String) -> [UInt8]? {
    (try? Folder(path: folder).names())?.first { $0.hasPrefix(stem + "-") }.flatMap(result)
  }

  func convert(_ names: [String], to format: String) throws {
    try write(Array(settings.utf8), to: "profile/user/registrymodifications.xcu")
    let profile = (Path.components(folder) + ["profile"]).map(\.percentEncoded).joined(separator: "/")
    let options = [
      "-env:UserInstallation=file:///" + profile, "--headless", "--convert-to", format, "--outdir", folder,
    ]
    let files = names.map { Path.resolve($0, in: folder) }
    let null = try Descriptor.null()
    // In a locale that is not UTF-8, or is not installed, it cannot name a file after a sheet such as "Лист1".
    let command = ["LC_ALL=C.UTF-8", program] + options + files
    let exit = try ChildProcess("/usr/bin/env", command, descriptors: [null, null, null]).wait()
    guard exit == .status(0) else { throw Problem(.badInput, "LibreOffice ended with \(exit) as it read the workbook") }
  }

  /// A workbook says "the short date" or "two decimals", and leaves their look to the reader's region, such as `de-DE`.
  private static var region: String {
    let locale = ["LC_ALL", "LC_TIME", "LANG"].lazy.compactMap(Host.environment).first ?? ""
    let parts = locale.prefix { $0.isASCII && ($0.isLetter || $0 == "_") }.split(separator: "_")
    return parts.count == 2 ? parts.joined(separator: "-") : "en-US"
  }

  private var settings: String {
    let (always, never) = ("0", "1")
    let items = [
      ("Setup/L10N", "ooSetupSystemLocale", Self.region),
      ("Office.Calc/Formula/Load", "OOXMLRecalcMode", recomputes ? always : never),
      // A workbook may come from anyone, so it runs no code and fetches nothing.
      ("Office.Common/Security/Scripting", "DisableMacrosExecution", "true"),
      ("Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
      ("Office.Calc/Content/Update", "Link", never),
    ]
    let lines = items.map { path, name, value in
      #"<item oor:path="/org.openoffice.\#(path)"><prop oor:name="\#(name)"><value>\#(value)</value></prop></item>"#
    }
    return #"<oor:items xmlns:oor="http://openoffice.org/2001/registry">\#(lines.joined())</oor:items>"#
  }
}
