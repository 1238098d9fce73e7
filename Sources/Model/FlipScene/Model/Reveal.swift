extension Text {
  /// Brings a text in part by part, in reading order. Each part moves as a layer of its own size would.
  public struct Reveal: Buildable, Hashable, Sendable {
    /// What a part is.
    public enum Unit: String, CaseIterable, Sendable {
      /// A character as a reader counts them. Spaces are none.
      case letter
      /// What stands between spaces, or one character of Chinese or Japanese.
      case word
      /// A line as the text is wrapped.
      case line
    }

    /// What a part is.
    public var by = Unit.word
    /// The seconds from one part's start to the next one's. By default 0.04 for letters, 0.12 for words and 0.3 for lines.
    public var stagger: Double?
    /// When the first part starts, on the face's clock.
    public var start = 0.0
    /// Seconds that are added to its start.
    public var delay = 0.0
    /// Of one part. By default it is 0.25, or as long as a spring takes to come to rest.
    public var duration: Double?
    /// `easeInOut` by default.
    public var easing: Easing?
    /// What each part starts from: `translate`, the turns, `scale`, `opacity` or `filter`. An opacity of 0 by default.
    public var from: Values? {
      get { storedFrom?.value }
      set { storedFrom = newValue.map(Indirect.stored) }
    }
    private var storedFrom: Indirect<Values>?
    /// Only a worker can count a text's lines, or the parts that `maxLines` leaves.
    var measuredParts: Int?

    /// Words that fade in.
    public init() {}
  }

  /// The keys of a text that an animation sets. One that is nil is left alone.
  public struct Changes: Hashable, Sendable {
    /// What `{n}` shows.
    public var number: Double?

    /// Changes of the keys that are given.
    public init(number: Double? = nil) { self.number = number }
  }
}

extension Text.Reveal {
  private static let usualStaggers: [Unit: Double] = [.letter: 0.04, .word: 0.12, .line: 0.3]

  var step: Double { stagger ?? Self.usualStaggers[by] ?? 0 }

  /// What the first part does.
  var animation: Animation {
    Animation { animation in
      animation.start = start + delay
      animation.duration = duration
      animation.easing = easing
      animation.from = from ?? Values { $0.opacity = 0 }
    }
  }

  /// From when the first part starts to when the last has arrived. `offset` is the time from which `start` counts.
  func times(for text: Text, offset: Double) -> ClosedRange<Double> {
    let clock = [animation].clocks(offset: offset)[0]
    let count = measuredParts ?? by.starts(in: text.showingNumber.wholeString).count
    return clock.start...(clock.end + Double(max(count - 1, 0)) * step)
  }
}

extension Text.Reveal.Unit {
  private static let kana: ClosedRange<Unicode.Scalar> = "\u{3041}"..."\u{30FF}"

  /// The byte at which each part of a string starts. A line is counted only where the string itself breaks.
  package func starts(in string: String) -> [Int] {
    var starts: [Int] = []
    var offset = 0
    var isInPart = false
    for character in string {
      defer { offset += character.utf8.count }
      if self == .line ? character.isNewline : character.isWhitespace { isInPart = false }
      guard !character.isWhitespace, let first = character.unicodeScalars.first, !Self.isUnseen(first) else { continue }
      let standsAlone =
        self == .letter || (self == .word && (first.properties.isIdeographic || Self.kana.contains(first)))
      if standsAlone || !isInPart { starts.append(offset) }
      isInPart = true
    }
    return starts
  }

  private static func isUnseen(_ scalar: Unicode.Scalar) -> Bool {
    scalar.properties.isDefaultIgnorableCodePoint || scalar.properties.generalCategory == .control
  }
}

extension Text {
  /// Whether the number of its reveal's parts depends on how it is wrapped.
  package var hasWrappedParts: Bool { reveal.map { $0.by == .line || maxLines != nil } ?? false }
}

extension Job {
  /// Whether its length may depend on how a text is wrapped.
  package var awaitsPartCounts: Bool {
    var found = false
    forEachFace { face, _ in found = found || face.text?.hasWrappedParts == true }
    return found
  }

  /// Tells the texts with `hasWrappedParts` how many parts they have, by the pointers of their faces.
  package mutating func note(partCounts: [String: Int]) {
    guard !partCounts.isEmpty else { return }
    changeFaces { face, place in
      if let count = partCounts[place.pointer] { face.text?.reveal?.measuredParts = count }
    }
  }
}
