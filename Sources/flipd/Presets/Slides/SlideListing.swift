import FlipProtocol
import FlipWire
import Posix

/// The files that a command's operands stand for, before any is opened.
struct SlideListing {
  /// A file that may be a slide.
  struct Entry: Sendable {
    /// As the job will spell it.
    let path: String
    /// Whether it must be a slide, since it was named or ends as one does. Any other is one only if its content says so.
    var isExpected = true

    var isNamedAsClip: Bool { SlideListing.clipEndings.contains(FileNameParts(Path.split(path).name).ending) }
  }

  private static let pictureEndings: Set = [
    "jpg", "jpeg", "jpe", "jfif", "png", "apng", "webp", "gif", "tif", "tiff", "heic", "heif", "hif", "avif", "jxl",
    "bmp",
    "svg", "svgz", "pbm", "pgm", "ppm", "pnm", "pfm",
  ]
  private static let clipEndings: Set = ["mp4", "m4v", "mov", "webm", "mkv"]
  /// By their content these would pass for pictures or clips. They are cameras' raw files, of which only a small
  /// preview would show, cameras' small copies of clips, and sounds.
  private static let misleadingEndings: Set = [
    "3fr", "arw", "cr2", "cr3", "dcr", "dng", "erf", "iiq", "kdc", "mef", "mos", "nef", "nrw", "orf", "pef", "rw2",
    "sr2",
    "srf", "srw", "thm", "lrv", "lrf", "m4a", "mka",
  ]

  private(set) var entries: [Entry] = []
  /// The files of the folders that are known to be no slides.
  private(set) var others: [String] = []
  private(set) var hasFolder = false
  private(set) var warnings: [String] = []
  private let ownInputs: Set<FileStatus.Node>
  private let film: FileStatus.Node?

  /// A folder may hold the show's `ownInputs`, such as its captions, and the `film` of an earlier run. Neither is a slide.
  init(of operands: [String], ownInputs: [String], film: String?) throws {
    self.ownInputs = Set(ownInputs.compactMap { try? FileStatus(path: $0).node })
    self.film = film.flatMap { try? FileStatus(path: $0).node }
    for path in operands.map(Self.jobPath) {
      if Self.isFolder(path) { try add(folder: path) } else { entries.append(Entry(path: path)) }
    }
  }

  static func isFolder(_ path: String) -> Bool { (try? FileStatus(path: path))?.kind == .folder }

  /// A name that looks like a URI is still a file on the command line.
  static func jobPath(_ operand: String) -> String {
    Path.isAbsolute(operand) || !operand.contains(":") ? operand : "./" + operand
  }

  private mutating func add(folder: String) throws {
    hasFolder = true
    let names: [String]
    do {
      names = try Folder(path: folder).names()
    } catch {
      throw Problem(.badInput, "the folder \(Problem.quote(path: folder)) cannot be read: \(error)")
    }
    for name in names.filter({ $0.utf8.first != UInt8(ascii: ".") }).sortedNaturally(by: { $0 }) {
      add(Path.resolve(name, in: folder), ending: FileNameParts(name).ending)
    }
  }

  private mutating func add(_ path: String, ending: String) {
    // A link that leads nowhere has no status, and is reported when it is opened.
    if let status = try? FileStatus(path: path) {
      if status.kind == .folder || ownInputs.contains(status.node) { return }
      if status.node == film { return warnings.append("\(Problem.quote(path: path)) is the output, so it is no slide") }
      if status.kind != .file { return others.append(path) }
    }
    if Self.misleadingEndings.contains(ending) { return others.append(path) }
    entries.append(
      Entry(path: path, isExpected: Self.pictureEndings.contains(ending) || Self.clipEndings.contains(ending)))
  }
}
