/// Pages that are bound along a spine, and turn.
public struct Book: Hashable, Sendable {
  /// Where the pages come from.
  public enum Pages: Hashable, Sendable {
    /// A PDF, a TIFF, or a folder of pictures.
    case path(String)
    /// One face for each page.
    case faces([Face])
  }

  /// The side of the closed book at which its spine is.
  public enum Binding: String, CaseIterable, Sendable {
    /// For writing that runs from left to right.
    case left
    /// For Arabic, Hebrew and manga.
    case right
    /// For a calendar.
    case top
  }

  /// What the first and the last leaf are like.
  public enum Cover: String, CaseIterable, Sendable {
    /// They stay flat, and have thickness.
    case hard
    /// They bend as the others do.
    case soft
    /// The book is always open. It is written `"none"` in a job file.
    case open = "none"
  }

  /// The keys of a book that an animation sets.
  public struct Changes: Hashable, Sendable {
    /// How many leaves have been turned.
    public var turned: Double?

    /// Changes to this many turned leaves.
    public init(turned: Double? = nil) { self.turned = turned }
  }

  /// In the order in which they are read.
  public var pages: Pages
  /// The pages to show, from 1. It may reach past the last one. All of them by default.
  public var range: ClosedRange<Int>?
  /// `left` by default.
  public var binding = Binding.left
  /// `hard` by default.
  public var cover = Cover.hard
  /// How many leaves have been turned. While neither this nor an animation says, the book plays by itself.
  public var turned: Double?
  /// The seconds for which a book that plays by itself rests on each spread.
  public var hold = 1.2
  /// The seconds in which it turns a leaf.
  public var duration = 0.9
  /// Whether it riffles back to its start after its last spread, so that the job loops.
  public var close = true
  /// From 0 to 1: how dark the pages are at the spine.
  public var gutter = 0.35

  /// A book of these pages that plays by itself.
  public init(_ pages: Pages) { self.pages = pages }
}

extension Book {
  /// No document has more pages.
  package static let lastPossiblePage = 1_000_000_000
  /// In seconds.
  package static let shortestTurn = 0.001

  package var shownRange: ClosedRange<Int> { range ?? 1...Self.lastPossiblePage }

  /// The file or the folder that holds the pages. Nil for a list.
  package var document: Asset? {
    guard case .path(let path) = pages else { return nil }
    return Asset(.image, path, pages: shownRange)
  }

  /// The listed faces that lie in the range, at their places in the whole list.
  var shownFaces: ArraySlice<Face> {
    get {
      guard case .faces(let all) = pages else { return [] }
      return all.prefix(shownRange.upperBound).dropFirst(shownRange.lowerBound - 1)
    }
    set {
      guard case .faces(var all) = pages else { return }
      all.replaceSubrange(shownFaces.indices, with: newValue)
      pages = .faces(all)
    }
  }
}

extension Layer {
  /// Whether it is a book that neither `turned` nor an animation of that drives.
  var playsBook: Bool {
    guard let book, book.turned == nil else { return false }
    return !front.animations.contains { $0.sets { $0.book?.turned != nil } }
  }

  /// Whether it, or a layer inside it, passes a test.
  func holdsLayer(where test: (Layer) -> Bool) -> Bool {
    func holds(_ face: Face) -> Bool {
      face.layers.contains { $0.holdsLayer(where: test) } || face.animations.contains { $0.face.map(holds) == true }
    }
    return test(self) || holds(front) || back.map(holds) == true || mask?.holdsLayer(where: test) == true
      || book?.shownFaces.contains(where: holds) == true
  }
}

extension Job {
  package var hasBooks: Bool { layers.contains { $0.holdsLayer { $0.book != nil } } }

  /// Whether a PDF may be among its files, as far as can be told without opening any.
  package var mayShowDocuments: Bool { hasBooks || assets.contains { $0.asset.name.lowercased().hasSuffix(".pdf") } }

  /// Whether the job's length may depend on how many pages a book turns out to have.
  var playsBooks: Bool { layers.contains { $0.holdsLayer(where: \.playsBook) } }
}
