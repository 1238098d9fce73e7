import FlipScene
import FlipWire

extension FontStore {
  /// Sets a lettering's texts as they will be drawn. Says how each trial fits, and what the fonts lack.
  package func proofread(_ textProbe: TextProbe) -> TextFindings {
    // A font file is named by a slash and its index, which cannot be mistaken for a family, since those have no slash.
    let names = textProbe.fonts.enumerated().map { index, font in font.family ?? "/\(index)" }
    var files: [String: FontFile] = [:]
    for case (let name, .file(let location)) in zip(names, textProbe.fonts) {
      // A font file that cannot be used has been refused by an earlier probe.
      guard let asset = try? AssetFile(location) else { continue }
      files[name] = try? file(asset.stamp) { asset }
    }

    var textFindings = TextFindings()
    for case (let index, .family(let list)) in textProbe.fonts.enumerated() {
      textFindings.missingFamilies[index] = try? FontAdvice.advice(onFamilies: list, in: system().fontSet)
    }
    let trials = Dictionary(grouping: textProbe.trials.indices) { textProbe.trials[$0].text }
    textFindings.fits = [TextFit](repeating: [], count: textProbe.trials.count)
    for (index, text) in textProbe.texts(fontNames: names).enumerated() {
      guard let fonts = try? fonts(of: text, file: { files[$0] }) else { continue }
      let layout = TextLayout(text, fonts: fonts)
      var missing = trials[index] == nil ? layout.missingCharacters() : []
      for trial in trials[index] ?? [] {
        if text.hasWrappedParts {
          let placed = PlacedText(text, in: textProbe.trials[trial].box, fonts: fonts)
          textFindings.partCounts[trial] = TextCuts(of: placed).pieces.lastIndex { !$0.isEmpty }.map { $0 + 1 } ?? 0
        }
        // A text that shrinks fits unless it fails to at its smallest.
        textFindings.fits[trial] =
          PlacedText.placing(text, layout, in: textProbe.trials[trial].box) { layout.leastSize }.fit
        missing.formUnion(layout.missingCharacters())
      }
      if !missing.isEmpty {
        textFindings.missingCharacters[index] = FontAdvice.advice(onCharacters: missing, in: fonts.fontSet.catalog)
      }
    }
    return textFindings
  }
}

extension PlacedText {
  fileprivate var fit: TextFit {
    var fit: TextFit = layout.breaksWord ? .brokenWord : []
    if isCut { fit.insert(.cut) }
    // Otherwise a text that has no room is still drawn, over its padding.
    if room.size.min() <= 0, ink != nil, text.shrink || !fit.isEmpty { return .noRoom }
    return fit
  }
}
