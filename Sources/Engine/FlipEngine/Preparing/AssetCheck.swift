import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Finds a job's files, and has a worker look at those that none has seen in their present state.
final class AssetCheck: Sendable {
  /// A worker's finding can be used again while all of these are the same.
  private struct Key: Hashable {
    let kind: Asset.Kind
    let pages: ClosedRange<Int>?
    let isThorough: Bool
    let stamp: String
  }

  /// The cache counts its size in frames, since a clip's finding has a timestamp for each. Every finding also costs
  /// this many.
  private static let framesOfFinding = 500
  private static let mostRememberedFrames = 4096 * framesOfFinding
  private static let mostProblems = 100

  private let engine: Engine
  private let access: Access
  private let known = BoundedCache<Key, AssetInfo>(capacity: mostRememberedFrames)

  init(engine: Engine, access: Access) {
    self.engine = engine
    self.access = access
  }

  /// Fills in the setup's `locations` and `assets`, and returns what to warn of. Throws all assets' problems as one.
  func examine(_ read: ReadJob, isThorough: Bool, into setup: inout JobSetup) throws -> [Diagnostic] {
    let job = read.job
    let uses = job.assets
    var locations = [Location?](repeating: nil, count: uses.count)
    var infos = Array(repeating: AssetInfo(stamp: ""), count: uses.count)
    var problems: [Problem] = []
    func note(_ error: any Error, at index: Int) {
      problems.append(Problem(error, reading: uses[index].asset, at: locations[index], pointer: uses[index].pointer))
    }

    var unknown: [Int] = []
    for (index, use) in uses.enumerated() {
      do {
        locations[index] = try access.location(of: use.asset, in: read)
        if let info = try recall(use.asset, at: locations[index], isThorough: isThorough) {
          infos[index] = info
        } else {
          unknown.append(index)
        }
      } catch {
        note(error, at: index)
      }
    }
    // A client that is refused a path sends the job again with its files in it, so nothing else matters yet.
    if let refusal = problems.first(where: { $0.code == .forbiddenPath }) { throw refusal }

    if !unknown.isEmpty {
      var probe = Probe(isThorough: isThorough, limits: engine.limits)
      probe.items = unknown.map { index in
        let asset = uses[index].asset
        return Probe.Item(kind: asset.kind, location: locations[index] ?? job.carried(asset), pages: asset.pages)
      }
      let result = try engine.probe(probe, for: read.request.user)
      for (index, finding) in zip(unknown, result.findings) {
        switch finding {
        case .unusable(let problem): note(problem, at: index)
        case .usable(let info):
          infos[index] = info
          if locations[index] != nil { remember(info, of: uses[index].asset, isThorough: isThorough) }
        }
      }
    }
    if problems.isEmpty, uses.contains(where: { $0.asset.kind == .shader }) {
      problems = job.uniformMistakes(given: Dictionary(uniqueKeysWithValues: zip(uses.map(\.asset), infos)))
    }
    try Problem.check(problems.prefix(Self.mostProblems).flatMap(\.diagnostics))
    setup.locations = locations
    setup.assets = infos
    return zip(uses, infos).flatMap { use, info in
      info.warnings.map { Diagnostic.warning(.inputNotFullyUsed, "\(use.asset.label) \($0)", pointer: use.pointer) }
    }
  }

  /// What a worker has found in a file that has not changed since. Throws when the file cannot be opened.
  private func recall(_ asset: Asset, at location: Location?, isThorough: Bool) throws -> AssetInfo? {
    guard case .file(let path, let rules) = location else { return nil }
    // Opening the file, and not only asking for its status, makes NFS look whether another host has changed it.
    let key = Key(
      kind: asset.kind, pages: asset.pages, isThorough: isThorough, stamp: try rules.openFile(path).status().stamp)
    return known[key]
  }

  private func remember(_ info: AssetInfo, of asset: Asset, isThorough: Bool) {
    let cost = Self.framesOfFinding + (info.media?.frames?.count ?? 0) + (info.pages?.sizes.count ?? 0)
    known.keep(
      info, for: Key(kind: asset.kind, pages: asset.pages, isThorough: isThorough, stamp: info.stamp), cost: cost)
  }
}
