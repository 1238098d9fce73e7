import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire

/// Has a worker set a job's texts, refuses those that lack a font, and warns of those that do not fit.
struct TextCheck {
  /// A list that has each item once, so that equal questions are asked once.
  private struct Distinct<Item: Hashable> {
    private(set) var items: [Item] = []
    private var places: [Item: Int] = [:]

    /// Adds the item if it is new.
    mutating func place(of item: Item) -> Int {
      if let place = places[item] { return place }
      places[item] = items.count
      items.append(item)
      return items.count - 1
    }
  }

  /// Past this many, the texts that do not fit are only counted, and those that lack a font are left out.
  private static let mostNamed = 20
  private static let quotedLength = 40

  private var probe: Probe
  /// Each text, with its index in the probe, and the indices of the boxes that it is tried in.
  private var texts: [(box: TextBox, place: Int, trials: [Int])] = []
  /// The place of each font in the probe.
  private var fontPlaces: [String: Int] = [:]

  /// `setup` has the job's assets, whose sizes may decide those of its layers.
  init(_ job: Job, plans: [RenderPlan], setup: JobSetup) {
    probe = Probe(isThorough: false, limits: setup.limits)
    var fonts: Set<String> = []
    job.forEachFace { face, _ in if let text = face.text { fonts.formUnion(text.fonts) } }
    guard !fonts.isEmpty else { return }

    let locations = Dictionary(uniqueKeysWithValues: zip(job.assets.map(\.asset), setup.locations))
    let namedFonts = fonts.sorted().map { name -> (name: String, font: TextProbe.Font) in
      let asset = Asset(.font, name)
      return (name, locations[asset].map { .file($0 ?? job.carried(asset)) } ?? .family(name))
    }
    fontPlaces = Dictionary(uniqueKeysWithValues: zip(namedFonts.map(\.name), namedFonts.indices))
    let ends = plans.map(\.frames.timeSpan).flatMap { [$0.lowerBound, $0.upperBound] }
    let shown = (ends.min() ?? 0)...(ends.max() ?? 0)
    var distinctTexts = Distinct<Text>()
    var trials = Distinct<TextProbe.Trial>()
    for box in job.textBoxes(imageSizes: setup.assets.map(\.size), recordings: setup.recordings(of: job), shown: shown)
    {
      let text = distinctTexts.place(of: box.text)
      texts.append((box, text, box.sizes.map { trials.place(of: TextProbe.Trial(text: text, box: $0)) }))
    }
    probe.textProbe = TextProbe(texts: distinctTexts.items, fonts: namedFonts)
    probe.textProbe.trials = trials.items
  }

  /// The pointers of the faces that have a text and an animated size.
  var resizedFaces: [String] { texts.filter(\.box.isResized).map(\.box.pointer) }

  /// Returns what to warn of, and the counts of the reveals' parts that depend on wrapping.
  ///
  /// `ask` sends a probe to a worker, and a job with no text needs none.
  func run(toleratingMissingFonts: Bool = false, asking ask: (Probe) throws -> ProbeResult) throws -> (
    warnings: [Diagnostic], partCounts: [String: Int]
  ) {
    guard !texts.isEmpty else { return ([], [:]) }
    let textFindings = try ask(probe).textFindings
    if !toleratingMissingFonts { try Problem.check(lacks(in: textFindings)) }
    var partCounts: [String: Int] = [:]
    for (box, _, trials) in texts { partCounts[box.pointer] = trials.compactMap { textFindings.partCounts[$0] }.max() }
    return (warnings(of: textFindings.fits), partCounts)
  }

  /// A mistake for each missing font family and each text with characters that no font has, at its first use.
  private func lacks(in textFindings: TextFindings) -> [Diagnostic] {
    var families = textFindings.missingFamilies
    var characters = textFindings.missingCharacters
    var mistakes: [Diagnostic] = []
    func note(_ detail: String?, at pointer: String) {
      if let detail { mistakes.append(Diagnostic(.badInput, detail, pointer: pointer)) }
    }
    for (box, place, _) in texts where !families.isEmpty || !characters.isEmpty {
      func noteFamily(_ font: String?, at steps: String) {
        guard let font, let place = fontPlaces[font] else { return }
        note(families.removeValue(forKey: place), at: "\(box.pointer)/text\(steps)/font")
      }
      noteFamily(box.text.font, at: "")
      for (index, span) in box.text.spans.enumerated() { noteFamily(span.font, at: "/spans/\(index)") }
      let text = Suggestion.quote(box.text.wholeString, limit: Self.quotedLength)
      note(characters.removeValue(forKey: place).map { "the text \(text) \($0)" }, at: box.pointer + "/text")
    }
    return Array(mistakes.prefix(Self.mostNamed))
  }

  private func warnings(of fits: [TextFit]) -> [Diagnostic] {
    let misfits = texts.compactMap { box, _, trials -> (box: TextBox, size: SIMD2<Double>, fit: TextFit)? in
      for (size, trial) in zip(box.sizes, trials) where fits.indices.contains(trial) && !fits[trial].isEmpty {
        return (box, size, fits[trial])
      }
      return nil
    }
    var warnings = misfits.prefix(Self.mostNamed).map(Self.warning)
    if misfits.count > Self.mostNamed {
      let message = "\(misfits.count) texts do not fit, and only the first \(Self.mostNamed) are named"
      warnings.append(.warning(.manyTextsDoNotFit, message, remedy: "give them \"shrink\": true"))
    }
    return warnings
  }

  private static func warning(about box: TextBox, in size: SIMD2<Double>, _ fit: TextFit) -> Diagnostic {
    var harms: [String] = []
    if fit.contains(.cut) { harms.append("is cut") }
    if fit.contains(.brokenWord) { harms.append("has a word broken across lines") }
    if fit.contains(.noRoom) { harms.append("has no room") }
    let text = Suggestion.quote(box.text.wholeString, limit: quotedLength)
    let layer = box.layerID.map { "the layer " + Suggestion.quote($0, limit: quotedLength) } ?? "its layer"
    let sides = [size.x, size.y].map { JSON.format(($0 * 100).rounded() / 100) }.joined(separator: "×")
    let harm = harms.joined(separator: " and ")
    let message = "\(text) \(harm) in \(layer) (\(sides))"
    return .warning(.textDoesNotFit, message, remedy: remedy(for: box.text, fit), pointer: box.pointer + "/text")
  }

  private static func remedy(for text: Text, _ fit: TextFit) -> String {
    if fit.contains(.noRoom) { return "its \"padding\", \"box\" and \"outline\" take it all, so make them smaller" }
    if text.shrink || (text.shrinksWhenCut && fit.contains(.cut)) {
      return "\"shrink\" goes no smaller, so shorten the text"
    }
    return "give the text \"shrink\": true, or more room"
  }
}
