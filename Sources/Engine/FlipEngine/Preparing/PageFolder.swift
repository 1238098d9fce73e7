import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// A folder of pictures that a book has for its `pages`.
///
/// The folder is listed once, before the job's files are looked at, and the book gets the list in its place. So each page
/// is checked, protected and sent as any image is, and a picture that is added later changes no job that was accepted.
package enum PageFolder {
  /// The endings by which a file in a folder counts as a picture.
  package static let pictureEndings: Set = [
    "jpg", "jpeg", "jpe", "jfif", "png", "apng", "webp", "gif", "tif", "tiff", "heic", "heif", "hif", "avif", "jxl",
    "bmp", "svg", "svgz", "pbm", "pgm", "ppm", "pnm", "pfm",
  ]

  /// The names of its pictures in their natural order, without flipd's own outputs. Nil when the path leads to no folder
  /// that may be read.
  package static func pictures(at path: String, rules: PathRules) -> [String]? {
    try? pictureNames(at: path, rules: rules)
  }

  /// The same, for a caller that tells why a folder cannot be read.
  static func pictureNames(at path: String, rules: PathRules) throws -> [String] {
    let folder = try rules.openFolder(path)
    let names = try folder.names()
    let outputs = OutputNote(in: path)
    let pictures = names.filter { name in
      let isNamedAsOne = !name.hasPrefix(".") && pictureEndings.contains(FileNameParts(name).ending)
      return isNamedAsOne && folder.status(of: name)?.kind != .folder && !outputs.lists(name)
    }
    return pictures.sortedNaturally { $0 }
  }
}

extension ReadJob {
  /// Gives each book whose `pages` is a folder the list of that folder's pictures.
  mutating func listPageFolders(through access: Access) throws(Problem) {
    guard job.hasBooks else { return }
    var listed = job
    var mistakes: [Diagnostic] = []
    listed.changeLayers { layer, pointer in
      // Whatever keeps a folder from being opened is reported when it is opened as a file.
      guard let book = layer.book, let folder = book.document,
        case .file(let path, let rules) = try? access.location(of: folder, in: self),
        let names = PageFolder.pictures(at: path, rules: rules)
      else { return }
      let place = pointer + "/book/pages"
      guard names.count >= book.shownRange.lowerBound else {
        let lack = names.isEmpty ? "" : ", and so no page \(book.shownRange.lowerBound)"
        let remedy = names.isEmpty ? "a PDF in it has to be named by itself" : nil
        let message = "the folder \(Problem.quote(path: path)) has \(Quantity.spell(names.count, "picture"))\(lack)"
        return mistakes.append(Diagnostic(.badInput, message, remedy: remedy, pointer: place))
      }
      let paths = names.map { Path.resolve($0, in: folder.name) }
      layer.book?.pages = .faces(paths.map { path in Face { $0.image = path } })
      // A page outside the range is never read, and still must not be replaced.
      request.paths.otherInputs += names.map { Path.resolve($0, in: path) }
      scope?.extend(from: folder.name, to: paths)
      map.listedFolders.append(place)
    }
    try Problem.check(mistakes)
    // The list has to keep to the limits too, since a daemon reads it again after a restart.
    if !map.listedFolders.isEmpty { job = try Job(listed.json, limits: limits) }
  }
}
