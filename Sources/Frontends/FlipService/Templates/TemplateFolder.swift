import FlipEngine
import FlipHTTP
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Hashing
import Posix

/// The folder of `--templates`. Each request looks at the disk, so a change needs no restart.
final class TemplateFolder: Sendable {
  /// A template file, read and compiled.
  struct Entry: Sendable {
    /// Follows from the file's bytes.
    let tag: EntityTag
    let textBytes: Int
    let template: Template
    /// The template without its outputs' paths, for a file that is sent as the answer.
    let pictureTemplate: Template
  }

  /// What it takes to tag and to queue a request for a file, without filling its template in again.
  struct Needs: Sendable {
    let scope: TemplateScope
    /// The assets that are files on a disk, and not inside the job.
    let assets: [Asset]
    let usesInstalledFonts: Bool
    /// As `Lanes.work` counts it.
    let work: Double
    /// Nil unless an `each` goes through a folder. The request then has to be filled in anew each time.
    let listedPictures: [String]?
  }

  private static let ending = ".json"
  /// A file's times move in steps, so one that has only just changed could change again and keep its stamp.
  private static let settlingSeconds = 2.0
  private static let mostTemplateBytes = 32 << 20
  /// Enough to remember the `Needs` of some thousands of requests.
  private static let mostNeedsBytes = 2 << 20
  private static let bytesOfEntry = 512

  /// Absolute.
  let path: String
  /// Where a template's relative output paths lead, unless a request says.
  let outputBase: String
  private let rules: PathRules
  private let limits: Limits
  /// By the file's stamp.
  private let compiled = BoundedCache<String, Result<Entry, Problem>>(capacity: mostTemplateBytes)
  private let needs = BoundedCache<EntityTag, Needs>(capacity: mostNeedsBytes)

  /// `rules` are those of posted jobs. A template's file may be a link to wherever those can read.
  init(path: String, outputBase: String?, rules: PathRules, limits: Limits) {
    self.path = Path.resolve(path)
    self.outputBase = Path.resolve(outputBase ?? path)
    self.rules = rules
    self.limits = limits
  }

  /// Sorted. A file whose name starts with a dot is no template: editors keep their copies in those.
  func names() throws(Problem) -> [String] {
    do {
      let files = try Folder(path: path).names().filter { $0.hasSuffix(Self.ending) && FileName.isUTF8($0) }
      return files.map { String($0.dropLast(Self.ending.count)) }.filter(Self.isName).sorted()
    } catch {
      throw Problem(.unavailable, "the folder of --templates cannot be read: \(error)")
    }
  }

  private static func isName(_ name: String) -> Bool {
    !name.isEmpty && name.utf8.first != UInt8(ascii: ".") && !name.utf8.contains(UInt8(ascii: "/"))
  }

  /// Throws `notFound`, or the template's mistakes.
  func entry(named name: String) throws -> Entry {
    let file = try open(name)
    let status = try file.status()
    if let known = compiled[status.stamp] { return try known.get() }
    let bytes = try file.readAll(limit: limits.count(.jobBytes))
    let entry = Result { () throws(Problem) in try compile(bytes) }
    let age = Host.wallTime - Double(status.modified) / 1e9
    if abs(age) > Self.settlingSeconds {
      compiled.keep(entry, for: status.stamp, cost: bytes.count + Self.bytesOfEntry)
    }
    return try entry.get()
  }

  private func open(_ name: String) throws(Problem) -> Descriptor {
    let missing = Problem(.notFound, "there is no template \(Suggestion.quote(name))")
    guard Self.isName(name) else { throw missing }
    do {
      return try rules.allowing(Folder(path: path).node()).openFile(Path.resolve(name + Self.ending, in: path))
    } catch PathRules.Refusal.outside {
      throw Problem(
        .forbiddenPath, "the template \(Suggestion.quote(name)) is a link out of the folders that this daemon may use")
    } catch let error as SystemError where error.isDenied {
      throw Problem(.forbiddenPath, "the template \(Suggestion.quote(name)) cannot be read: \(error)")
    } catch {
      throw missing
    }
  }

  private func compile(_ bytes: [UInt8]) throws(Problem) -> Entry {
    do {
      let document = try Job.document(bytes, limits: limits)
      guard document.members != nil else { throw Problem(.invalidJob, "a template is a JSON object, {…}") }
      var request = JobRequest(.document(document), base: path)
      let template = try request.template(limits: limits)
      // Every format leaves the same paths out.
      request.output = .format(.png, .all)
      return Entry(
        tag: EntityTag(Digest(of: bytes)), textBytes: bytes.count, template: template,
        pictureTemplate: try request.template(limits: limits))
    } catch {
      // `invalid-json` would blame the request's own body.
      throw Problem(error).changingEach { if $0.code == .invalidJSON { $0.code = .invalidJob } }
    }
  }

  /// What `find` gives for a request with this tag, which may be remembered from an earlier one.
  func needs(of request: EntityTag, find: () throws -> Needs) rethrows -> Needs {
    func bytes(of found: Needs) -> Int {
      found.assets.reduce(Self.bytesOfEntry) { $0 + Self.bytesOfEntry + $1.name.utf8.count }
    }
    if let known = needs[request] { return known }
    let found = try find()
    if found.listedPictures == nil { needs.keep(found, for: request, cost: bytes(of: found)) }
    return found
  }
}
