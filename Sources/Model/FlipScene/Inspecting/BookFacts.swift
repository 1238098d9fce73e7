/// What a command needs to know of a book in order to write a job around it.
package struct BookFacts: Sendable {
  /// Of the whole document or list, whatever the book's range.
  package let pageCount: Int
  private let layout: BookLayout

  /// `recordings` has the book's pages.
  package init(of book: Book, recordings: Recordings) {
    layout = BookLayout(book, recordings: recordings)
    switch book.pages {
    case .faces(let faces): pageCount = faces.count
    case .path: pageCount = book.document.flatMap { recordings[$0]?.pageCount } ?? 1
    }
  }

  /// The proportions of the least parent that holds the book, with room for a leaf that rises.
  package var roomNeeded: SIMD2<Double> { layout.spreadShape / layout.shareOfParent }

  /// For how long the same book plays by itself, with the times that `timed` has.
  package func seconds(of timed: Book) -> Double { BookPlay(timed, layout).seconds }
}
