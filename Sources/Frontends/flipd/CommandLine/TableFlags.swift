import FlipJSON
import FlipProtocol
import FlipTables

extension Option {
  fileprivate static let encoding = Option(
    "encoding", "NAME", help: "The encoding of a table that is not Unicode, such as windows-1252. iconv -l lists them.")
  fileprivate static let sheet = Option(
    "sheet", "NAME", help: "The workbook's sheet. Default: the visible one that has the columns.")

  /// How a table is read, for every command that takes one.
  static let table = [encoding, sheet]
}

extension Arguments {
  /// `source` is the option that names the table.
  func tableOptions(for source: Option) throws -> Tables.Options {
    if !has(source), let stray = Option.table.first(where: has) {
      throw Problem(.badUsage, "--\(stray.name) is for a table", remedy: "give one with --\(source.name)")
    }
    _ = try value(.encoding, "a name that iconv -l lists, such as windows-1251", read: Transcoder.init)
    return Tables.Options(encoding: self[.encoding], sheet: self[.sheet])
  }
}
