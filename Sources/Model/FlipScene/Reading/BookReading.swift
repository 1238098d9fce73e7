import FlipJSON

extension Field {
  /// These would act on the rectangle of the open spread, also where no page is.
  private static let keysUnfitForBook =
    Keys.faceContent + [
      "layers", "grid", "back", "border", "cornerRadius", "backdropBlur", "thickness", "gloss", "bend", "foil",
    ]
  private static let turnSeconds = Book.shortestTurn...largest

  /// `depth` is that of the book's layer.
  func book(depth: Int) -> Book? {
    guard json.members != nil else { return pages(depth: depth).map(Book.init) }
    guard isObject(of: Keys.book) else { return nil }
    guard let field = self["pages"] else {
      return fail("the key \"pages\" is missing", remedy: "add the path of a PDF or a folder, or a list of pictures")
    }
    // The other keys are checked even when the pages have a mistake.
    var book = Book(field.pages(depth: depth) ?? .faces([]))
    book.range = self["range"]?.pageRange()
    book.binding = self["binding"]?.choice() ?? book.binding
    book.cover = self["cover"]?.choice() ?? book.cover
    book.turned = self["turned"]?.nonNegative()
    book.hold = self["hold"]?.nonNegative() ?? book.hold
    book.duration = self["duration"]?.number(in: Self.turnSeconds) ?? book.duration
    book.close = self["close"]?.bool() ?? book.close
    book.gutter = self["gutter"]?.number(in: 0...1) ?? book.gutter
    if let count = field.json.items?.count, count > 0, book.shownRange.lowerBound > count {
      self["range"]?.report("the range starts past the end, since the list has \(Quantity.spell(count, "page"))")
    }
    return book
  }

  /// A book as an animation has it.
  func bookChanges() -> Book.Changes? {
    let isValid = isObject(of: ["turned"]) { key in
      Keys.book.contains(key) ? "\"\(key)\" cannot be animated; set it outside the animation. Only \"turned\" can" : nil
    }
    return isValid ? Book.Changes(turned: self["turned"]?.nonNegative()) : nil
  }

  func pageNumber() -> Int? { integer(in: 1...Book.lastPossiblePage) }

  /// Refuses the keys that a book's layer cannot have, and an animation of a book where there is none.
  func checkBook() {
    guard self["book"] != nil else {
      return forEachAnimatedValues { $0["book"]?.report("this layer is no book", remedy: "give it a \"book\"") }
    }
    func refuse(_ keys: [String], in object: Field) {
      for key in keys {
        object[key]?.report(
          "a layer with \"book\" shows only its pages, so it cannot have \"\(key)\"",
          remedy: "put that on a \(Keys.face.contains(key) ? "page" : "layer in a page"), or on a layer around the book"
        )
      }
    }
    refuse(Self.keysUnfitForBook, in: self)
    forEachAnimation { refuse(["transition"], in: $0) }
    forEachAnimatedValues { refuse(Self.keysUnfitForBook.filter(Keys.values.contains), in: $0) }
  }

  private func pages(depth: Int) -> Book.Pages? {
    if json.text != nil { return fileName().map(Book.Pages.path) }
    guard let count = json.items?.count else { return expected("the path of a PDF or a folder, or a list of pages") }
    guard count > 0 else { return fail("the list is empty", remedy: "a book needs a page or more") }
    guard hasRoom(forLayers: count, depth: depth + 1) else { return nil }
    return list(of: "pages") { $0.page(depth: depth + 1) }.map(Book.Pages.faces)
  }

  private func page(depth: Int) -> Face? {
    guard json.text == nil else { return fileName().map { path in Face { $0.image = path } } }
    return json.members == nil ? expected("a path or a face") : face(of: .page, depth: depth)
  }

  private func pageRange() -> ClosedRange<Int>? {
    guard let ends = pair("[first, last]", each: { $0.pageNumber().map(Double.init) }) else { return nil }
    guard ends.x <= ends.y else { return fail("a range is [first, last], so it cannot end before it starts") }
    return Int(ends.x)...Int(ends.y)
  }
}
