import FlipEngine
import FlipProtocol
import FlipWire
import Posix

/// The files that a command's operands stand for, before any is opened.
package struct SlideListing {
  /// A file that may be a slide.
  struct Entry: Sendable {
    /// As the job will spell it.
    let path: String
    /// Whether the command line names it, and not only its folder.
    var isNamed = true
    /// Whether it must be a slide, since it was picked out or ends as one does. Any other is one only if its content
    /// says so.
    var isExpected = true

    var isNamedAsClip: Bool {
      let ending = FileNameParts(Path.split(path).name).ending
      return clipEndings.contains(ending) || doubtfulClipEndings.contains(ending)
    }
  }

  private static let clipEndings: Set = [
    "mp4", "m4v", "mov", "3gp", "3g2", "webm", "mkv", "mts", "m2ts", "m2t", "avi", "mpg", "mpeg", "wmv",
  ]
  /// Other kinds of file end so too, or flipd does not read such clips. They are tried as clips, so that an error tells
  /// of clips.
  private static let doubtfulClipEndings: Set = ["ts", "mod", "tod", "vob", "asf", "flv", "ogv"]
  /// By their content these would pass for pictures or clips. They are cameras' raw files, of which only a small
  /// preview would show, cameras' small copies of clips, sounds and documents.
  private static let misleadingEndings: Set = [
    "3fr", "arw", "cr2", "cr3", "dcr", "dng", "erf", "iiq", "kdc", "mef", "mos", "nef", "nrw", "orf", "pef", "rw2",
    "sr2", "srf", "srw", "thm", "lrv", "lrf", "m4a", "m4b", "mka", "wma", "ac3", "amr", "3ga", "pdf",
  ]

  private(set) var entries: [Entry] = []
  /// The files of the folders that are known to be no slides.
  private(set) var others: [String] = []
  private(set) var hasFolder = false
  private(set) var warnings: [Diagnostic] = []
  /// The output, if it goes into one of the folders. The next run must not take it for an original.
  private(set) var outputToNote: String?
  private let ownInputs: Set<FileStatus.Node>
  private let output: String?
  private let oldOutput: FileStatus.Node?

  /// A folder may hold the show's `ownInputs`, such as its captions, and the outputs of earlier runs. Neither is a
  /// slide. Throws when `output` is any other file of a folder.
  init(of operands: [String], ownInputs: [String], output: String?) throws {
    self.ownInputs = Set(ownInputs.compactMap(Self.node))
    self.output = output
    oldOutput = output.flatMap(Self.node)
    let paths = operands.map(Self.jobPath)
    let wholeFolders = Self.foldersNamedWhole(by: paths)
    for folder in wholeFolders.keys { noteOutput(ifIn: folder) }
    for path in paths {
      if Self.isFolder(path) {
        try add(folder: path)
      } else if let note = wholeFolders[Path.split(path).folder] {
        try add(path, isNamed: true, note: note)
      } else {
        entries.append(Entry(path: path))
      }
    }
  }

  /// `folder/*` names sidecars, songs and earlier outputs too, which nobody has picked out as slides. It shows in that
  /// the paths name all that a folder holds.
  private static func foldersNamedWhole(by paths: [String]) -> [String: OutputNote] {
    let named = Dictionary(grouping: paths.map(Path.split), by: \.folder).mapValues { Set($0.map(\.name)) }
    let whole = named.filter { folder, names in names.count > 1 && (try? Set(visibleNames(in: folder))) == names }
    return Dictionary(uniqueKeysWithValues: whole.keys.map { ($0, OutputNote(in: $0)) })
  }

  private static func visibleNames(in folder: String) throws -> [String] {
    try Folder(path: folder).names().filter { $0.utf8.first != UInt8(ascii: ".") }
  }

  /// What a folder holds, in order, but for what is hidden.
  static func names(in folder: String) throws -> [String] {
    do {
      return try visibleNames(in: folder).sortedNaturally { $0 }
    } catch {
      throw Problem(.badInput, "the folder \(Problem.quote(path: folder)) cannot be read: \(error)")
    }
  }

  package static func isFolder(_ path: String) -> Bool { (try? FileStatus(path: path))?.kind == .folder }

  /// A name that looks like a URI is still a file on the command line.
  package static func jobPath(_ operand: String) -> String {
    Path.isAbsolute(operand) || !operand.contains(":") ? operand : "./" + operand
  }

  private static func node(_ path: String) -> FileStatus.Node? { try? FileStatus(path: path).node }

  private mutating func add(folder: String) throws {
    hasFolder = true
    let names = try Self.names(in: folder)
    noteOutput(ifIn: folder)
    let note = OutputNote(in: folder)
    for name in names {
      try add(Path.resolve(name, in: folder), isNamed: false, note: note)
    }
  }

  private mutating func noteOutput(ifIn folder: String) {
    if let output, Self.node(Path.split(output).folder) == Self.node(folder) { outputToNote = output }
  }

  private mutating func passOver(earlierOutput path: String) {
    let isReplaced = Self.node(path) == oldOutput
    let reason = isReplaced ? "is the output, so it is no slide" : "is an earlier output; rename it to make it a slide"
    warnings.append(.warning(.inputNotFullyUsed, "\(Problem.quote(path: path)) \(reason)"))
  }

  private mutating func add(_ path: String, isNamed: Bool, note: OutputNote) throws {
    let name = Path.split(path).name
    if note.lists(name) { return passOver(earlierOutput: path) }
    let ending = FileNameParts(name).ending
    let isExpected = PageFolder.pictureEndings.contains(ending) || Self.clipEndings.contains(ending)
    // A link that leads nowhere has no status, and is reported when it is opened.
    if let status = try? FileStatus(path: path) {
      if status.kind == .file, status.node == oldOutput {
        // An empty file only keeps the name free, and has nothing to lose.
        if status.size == 0 { return }
        let harm = "the output would replace \(Problem.quote(path: path)), which may be an original"
        throw Problem(.badInput, harm, remedy: "write elsewhere, or move that file out of the folder")
      }
      if status.kind == .folder { return }
      // A clip may be named both as a slide and for its sound.
      if ownInputs.contains(status.node), !(isNamed && isExpected) { return }
      if status.kind != .file { return others.append(path) }
    }
    if Self.misleadingEndings.contains(ending) { return others.append(path) }
    entries.append(Entry(path: path, isNamed: isNamed, isExpected: isExpected))
  }
}
