import FlipJSON

/// A file that a job reads, by the name that the job gives it.
package struct Asset: Hashable, Codable, Sendable {
  /// What the job uses the file as.
  package enum Kind: String, Codable, Sendable { case image, font, shader, video, audio }

  package var kind: Kind
  /// A path, a name in the job's `files`, or a `data:` URI.
  package var name: String
  /// The pages of an image's file that the job asks for, from 1. Nil when it says nothing of pages.
  package var pages: ClosedRange<Int>?

  package init(_ kind: Kind, _ name: String, pages: ClosedRange<Int>? = nil) {
    self.kind = kind
    self.name = name
    self.pages = pages
  }

  /// Compares the names' bytes, since two Unicode spellings of é are two names to a file system.
  package static func == (a: Asset, b: Asset) -> Bool {
    a.kind == b.kind && a.pages == b.pages && a.name.utf8.elementsEqual(b.name.utf8)
  }

  private static let scheme = "data:".utf8
  private static let fontExtensions = ["ttf", "otf", "ttc", "otc", "woff", "woff2"]

  /// Whether a name starts with `data:`, in any letter case.
  package static func isDataURI(_ name: String) -> Bool {
    let lowerCaseBit: UInt8 = 0x20
    return name.utf8.starts(with: scheme) { byte, wanted in byte | lowerCaseBit == wanted }
  }

  /// Whether a text's `font` has the look of a path, and not of a family.
  package static func isFontPath(_ font: String) -> Bool {
    let ending = font.split(separator: ".").dropFirst().last?.lowercased() ?? ""
    return fontExtensions.contains(ending) || font.utf8.contains(UInt8(ascii: "/"))
  }

  fileprivate var isNamedAsSVG: Bool {
    if Self.isDataURI(name) { return name.utf8.starts(with: "data:image/svg".utf8) }
    return [".svg", ".svgz", ".svg.gz"].contains(where: name.lowercased().hasSuffix)
  }

  /// The name for a message.
  package var label: String { Self.isDataURI(name) ? "the data: URI" : Suggestion.quote(name) }
}

extension Face {
  var imageAsset: Asset? { image.map { Asset(.image, $0, pages: page.map { $0...$0 }) } }
}

extension Job {
  /// The `data:` URI of an asset that the job carries. Nil for one on disk.
  package func dataURI(of asset: Asset) -> String? { Asset.isDataURI(asset.name) ? asset.name : files[asset.name] }

  /// The file that the `font` of a text or a span names. Nil when it names a family.
  package func fontFile(named font: String) -> Asset? {
    let isFile = Asset.isFontPath(font) || files[font] != nil || Asset.isDataURI(font)
    return isFile ? Asset(.font, font) : nil
  }

  /// Whether a face has a text, or a sheet has labels.
  package var hasText: Bool {
    var hasText = outputs.contains(where: \.labels)
    forEachFace { face, _ in hasText = hasText || face.text != nil }
    return hasText
  }

  /// Whether installed fonts may have a say in the job's files, as far as can be told without opening any.
  package var usesInstalledFonts: Bool { hasText || assets.contains { $0.asset.isNamedAsSVG } }

  /// Each asset once, with the pointer of its first use.
  package var assets: [(asset: Asset, pointer: String)] {
    var seen: Set<Asset> = []
    return assetUses.filter { seen.insert($0.asset).inserted }
  }

  /// Every place that names an asset, with its pointer.
  package var assetUses: [(asset: Asset, pointer: String)] {
    var found: [(asset: Asset, pointer: String)] = []
    func add(_ asset: Asset, _ pointer: String) { found.append((asset, pointer)) }
    forEachFace { face, pointer in
      if let image = face.imageAsset { add(image, pointer + "/image") }
      if let video = face.video { add(Asset(.video, video.path), pointer + "/video") }
      if let text = face.text {
        if let font = fontFile(named: text.font) { add(font, pointer + "/text/font") }
        for (index, span) in text.spans.enumerated() {
          if let font = span.font.flatMap(fontFile) { add(font, "\(pointer)/text/spans/\(index)/font") }
        }
      }
      for (index, animation) in face.animations.enumerated() {
        guard case .shader(let path, let uniforms) = animation.transition else { continue }
        let place = "\(pointer)/animations/\(index)/transition"
        add(Asset(.shader, path), place + "/shader")
        for case (let name, .image(let image)) in uniforms.sorted(by: { $0.key < $1.key }) {
          add(Asset(.image, image), "\(place)/uniforms/\(JSON.pointerStep(name))")
        }
      }
    } andLayer: { layer, pointer in
      if let document = layer.book?.document { add(document, pointer + "/book/pages") }
      if let mask = layer.foil?.maskAsset { add(mask, pointer + "/foil/mask") }
    }
    for (index, sound) in audio.enumerated() { add(Asset(.audio, sound.path), pointer(ofSound: index)) }
    return found
  }

  /// One sound may stand alone or in a list, and this pointer leads to it either way.
  func pointer(ofSound index: Int) -> String { audio.count == 1 ? "/audio" : "/audio/\(index)" }

  /// Visits every front, back, incoming face and shown page with its pointer, those of masks too.
  package func forEachFace(_ visit: (Face, String) -> Void) { forEachFace(visit, andLayer: { _, _ in }) }

  /// The same, and each layer before its faces.
  func forEachFace(_ visit: (Face, String) -> Void, andLayer visitLayer: (Layer, String) -> Void) {
    func walk(_ layers: [Layer], _ pointer: String) {
      for (index, layer) in layers.enumerated() { walk(layer, "\(pointer)/layers/\(index)") }
    }
    func walk(_ layer: Layer, _ pointer: String) {
      visitLayer(layer, pointer)
      walk(layer.front, pointer)
      if let back = layer.back { walk(back, pointer + "/back") }
      if let mask = layer.mask { walk(mask, pointer + "/mask") }
      guard let pages = layer.book?.shownFaces else { return }
      for index in pages.indices { walk(pages[index], "\(pointer)/book/pages/\(index)") }
    }
    func walk(_ face: Face, _ pointer: String) {
      visit(face, pointer)
      walk(face.layers, pointer)
      for (index, animation) in face.animations.enumerated() {
        if let incoming = animation.face { walk(incoming, "\(pointer)/animations/\(index)/face") }
      }
    }
    walk(layers, "")
  }
}
