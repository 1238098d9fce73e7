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

  /// The names of its pictures in their natural order. Nil when the path leads to no folder that may be read.
  package static func pictures(at path: String, rules: PathRules) -> [String]? {
    guard let names = try? rules.openFolder(path).names() else { return nil }
    let pictures = names.filter { !$0.hasPrefix(".") && pictureEndings.contains(FileNameParts($0).ending) }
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
        let message = "the folder \(Problem.quote(path: path)) has \(Quantity.spell(names.count, "picture"))\(lack)"
        return mistakes.append(Diagnostic(.badInput, message, pointer: place))
      }
      let paths = names.map { Path.resolve($0, in: folder.name) }
      layer.book?.pages = .faces(paths.map { path in Face { $0.image = path } })
      scope?.extend(from: folder.name, to: paths)
      map.listedFolders.append(place)
    }
    try Problem.check(mistakes)
    job = listed
  }
}
