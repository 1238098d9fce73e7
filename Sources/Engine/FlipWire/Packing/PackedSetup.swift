import FlipScene
import Posix

// A `JobSetup` without a reduction, clips or sounds, packed. Each `put` has its twin in `Unpacker`, and
// `PackingTests` fails when a field is in neither.

private enum LocationTag: Int {
  case carried, file, dataURI
}

private enum TargetTag: Int {
  case files, slots, whole, pieces
}

extension Packer {
  mutating func put(_ setup: JobSetup) {
    put(setup.limits)
    put(setup.hasFilePerFrame)
    put(each: setup.locations) { $0.put($1) }
    put(each: setup.assets) { $0.put($1) }
    put(setup.hasSharedSpaces)
    put(setup.fonts)
    put(each: setup.resizedFaces) { $0.put($1) }
    put(each: setup.partCounts) { packer, entry in
      packer.put(entry.key)
      packer.put(entry.value)
    }
    put(setup.isExcerpt)
    put(setup.output)
    put(setup.target)
    put(setup.tag)
    put(setup.outputName)
  }

  private mutating func put(_ limits: Limits) {
    for name in Limits.Name.allCases { put(limits[name]) }
  }

  private mutating func put(_ location: Location?) {
    switch location {
    case nil:
      put(tag: LocationTag.carried)
    case .file(let path, let rules):
      put(tag: LocationTag.file)
      put(path)
      put(rules)
    case .dataURI(let text):
      put(tag: LocationTag.dataURI)
      put(text)
    }
  }

  private mutating func put(_ info: AssetInfo) {
    put(info.stamp)
    put(info.size.x)
    put(info.size.y)
    put(info.isOpaque)
    put(info.isVector)
    put(info.hasText)
    put(each: info.uniforms) { packer, uniform in
      packer.put(uniform.key)
      packer.put(uniform.value)
    }
    put(each: info.warnings) { $0.put($1) }
  }

  private mutating func put(_ target: FrameTarget) {
    switch target {
    case .files(let pattern, let rules):
      put(tag: TargetTag.files)
      put(pattern)
      put(rules)
    case .slots(let count):
      put(tag: TargetTag.slots)
      put(count)
    case .whole: put(tag: TargetTag.whole)
    case .pieces: put(tag: TargetTag.pieces)
    }
  }

  /// The prefix goes by itself, since resolving may have made it longer than a pattern's text may be.
  private mutating func put(_ pattern: PathPattern) {
    var rest = pattern
    rest.prefix = ""
    put(rest.text)
    put(pattern.prefix)
  }

  private mutating func put(_ rules: PathRules) {
    put(rules.isConfined)
    put(each: rules.roots ?? []) { $0.put($1) }
    put(each: rules.hidden) { $0.put($1) }
  }

  private mutating func put(_ node: FileStatus.Node) {
    put(node.device)
    put(node.inode)
  }
}

extension Unpacker {
  mutating func setup() throws -> JobSetup {
    var setup = try JobSetup(limits: limits(), hasFilePerFrame: flag())
    setup.locations = try each { try $0.location() }
    setup.assets = try each { try $0.assetInfo() }
    setup.hasSharedSpaces = try flag()
    setup.fonts = try text()
    setup.resizedFaces = try each { try $0.text() }
    setup.partCounts = Dictionary(try each { (try $0.text(), try $0.integer()) }) { _, later in later }
    setup.isExcerpt = try flag()
    setup.output = try integer()
    setup.target = try target()
    setup.tag = try text()
    setup.outputName = try text()
    return setup
  }

  private mutating func limits() throws -> Limits {
    var limits = Limits()
    for name in Limits.Name.allCases {
      let value = try double()
      if value != limits[name] { limits[name] = value }
    }
    return limits
  }

  private mutating func location() throws -> Location? {
    switch try tag(LocationTag.self) {
    case .carried: nil
    case .file: try .file(text(), rules())
    case .dataURI: try .dataURI(text())
    }
  }

  private mutating func assetInfo() throws -> AssetInfo {
    var info = AssetInfo(stamp: try text())
    info.size = try SIMD2(double(), double())
    info.isOpaque = try flag()
    info.isVector = try flag()
    info.hasText = try flag()
    for (name, count) in try each({ try ($0.text(), $0.integer()) }) { info.uniforms[name] = count }
    info.warnings = try each { try $0.text() }
    return info
  }

  private mutating func target() throws -> FrameTarget {
    switch try tag(TargetTag.self) {
    case .files: try .files(pattern(), rules())
    case .slots: try .slots(count: integer())
    case .whole: .whole
    case .pieces: .pieces
    }
  }

  private mutating func pattern() throws -> PathPattern {
    var pattern = try PathPattern(text())
    pattern.prefix = try text()
    return pattern
  }

  private mutating func rules() throws -> PathRules {
    let isConfined = try flag()
    let roots = try each { try $0.node() }
    let hidden = try each { try $0.node() }
    return PathRules(rootNodes: isConfined ? roots : nil, hiddenNodes: hidden)
  }

  private mutating func node() throws -> FileStatus.Node { try FileStatus.Node(device: unsigned(), inode: unsigned()) }
}
