import Posix

/// What LibreOffice is set to as it converts. A workbook may come from anyone, so it runs no code and fetches nothing.
struct OfficeSettings {
  /// LibreOffice's readers of its own addresses, by scheme.
  private static let innerReaders = [
    ("vnd.sun.star.expand", "Expand"), ("vnd.sun.star.tdoc", "TransientDocuments"), ("vnd.sun.star.pkg", "Package"),
    ("vnd.sun.star.zip", "Package"), ("vnd.sun.star.hier", "Hierarchy"), ("vnd.sun.star.extension", "Extension"),
  ]
  /// Where LibreOffice may be installed when the program in PATH is only a script that starts it.
  private static let usualInstallations = ["/usr/", "/opt/"]

  /// Whether it computes every formula anew, and does not take the results that the workbook has.
  var recomputes = false
  private let readableFolders: [String]

  /// For a `program` that works in `folder`.
  init(program: String, folder: String) {
    let programFolder = Path.split(Path.canonical(program)).folder
    let installation = Path.canonical(Path.resolve("..", in: programFolder))
    readableFolders = Self.usualInstallations + [installation, folder]
  }

  /// The text of a profile's registrymodifications.xcu.
  var xml: String { #"<oor:items xmlns:oor="http://openoffice.org/2001/registry">\#(options + readers)</oor:items>"# }

  /// A workbook says "the short date" or "two decimals", and leaves their look to the reader's region, such as `de-DE`.
  private static var region: String {
    let locale = ["LC_ALL", "LC_TIME", "LANG"].lazy.compactMap(Host.environment).first ?? ""
    let parts = locale.prefix { $0.isASCII && ($0.isLetter || $0 == "_") }.split(separator: "_")
    return parts.count == 2 ? parts.joined(separator: "-") : "en-US"
  }

  private var options: String {
    let (always, never) = ("0", "1")
    let options = [
      ("Setup/L10N", "ooSetupSystemLocale", Self.region),
      ("Office.Calc/Formula/Load", "OOXMLRecalcMode", recomputes ? always : never),
      ("Office.Common/Security/Scripting", "DisableMacrosExecution", "true"),
      ("Office.Calc/Content/Update", "Link", never),
    ]
    return options.map { path, name, value in Self.item(path, Self.property(name, value)) }.joined()
  }

  /// No option stops it from loading linked pictures and objects. So its list of readers is replaced by one that has
  /// none for the network, and none for files in other folders.
  private var readers: String {
    let files = readableFolders.map { (#""file://\#(Self.plainStart(of: $0))".*"#, "File") }
    let nodes = (files + Self.innerReaders).enumerated().map { index, reader in
      let (addresses, kind) = reader
      let service = Self.property("ServiceName", "com.sun.star.ucb.\(kind)ContentProvider")
      let properties = service + Self.property("URLTemplate", addresses) + Self.property("Arguments", "")
      return #"<node oor:name="Provider\#(index)" oor:op="replace">\#(properties)</node>"#
    }
    let list = #"<node oor:name="ProviderData">\#(nodes.joined())</node>"#
    let office = #"<node oor:name="Office" oor:op="replace">\#(list)</node>"#
    return Self.item("ucb.Configuration/ContentProviders/Local/SecondaryKeys", office)
  }

  /// A path up to its first character that an address can spell in more than one way.
  private static func plainStart(of path: String) -> Substring {
    path.prefix { $0.isASCII && ($0.isLetter || $0.isNumber || "/._-".contains($0)) }
  }

  private static func item(_ path: String, _ content: String) -> String {
    #"<item oor:path="/org.openoffice.\#(path)">\#(content)</item>"#
  }

  private static func property(_ name: String, _ value: String) -> String {
    #"<prop oor:name="\#(name)"><value>\#(value)</value></prop>"#
  }
}
