import FlipJSON
import FlipScene
import Posix
import Testing

@Suite(.serialized) struct Fuzz {
  @Test func jobs() throws {
    let (schema, keyNames) = try Schema.ofJob()
    let samples = try Self.samples()
    var unreached = keyNames
    try Campaign.run("jobs") { campaign in
      var maker = JobMaker(seed: campaign.dice.next())
      let draft = campaign.dice.chance(0.05) ? maker.stretch(campaign.dice.pick(samples)) : maker.make(schema)
      guard let (document, job) = try Self.mend(draft, in: campaign) else { return false }
      // A worker gets the job as text, and must draw the job that was checked.
      try promise(try job.readsBack(), "a job reads back as it was written")
      try? job.validate()
      guard try campaign.exercise(job, limits: campaign.dice.chance(0.2) ? .widest : Limits()) else { return false }
      if !unreached.isEmpty { unreached.subtract(document.keyNames) }
      return true
    }
    #expect(unreached.isEmpty, "no valid job had these keys; give Extremes a value that suits them")
  }

  @Test func json() throws {
    let schema = try Schema.ofJob().root
    try Campaign.run("texts") { campaign in
      var maker = JobMaker(seed: campaign.dice.next())
      let saved = campaign.dice.save("// é\n" + maker.make(schema, depth: 2).compact)
      let text = campaign.dice.chance(0.9) ? campaign.dice.damage(saved) : saved
      try campaign.note(text)
      guard let document = try? Job.document(text, limits: Limits()) else { return false }
      let again = try Job.document(Array(document.pretty().utf8), limits: Limits())
      try promise(again.bytes == document.bytes, "JSON reads back as it was written")
      _ = try campaign.exercise(document)
      return true
    }
  }

  private static func samples() throws -> [JSON] {
    try ["examples", "Tests/Reference/cases", "docs/pictures"].flatMap { name in
      let folder = Path.resolve(name, in: Campaign.repository)
      return try Folder(path: folder).names().sorted().filter { $0.hasSuffix(".json") }.map {
        try Job.document(Descriptor.reading(Path.resolve($0, in: folder)).readAll(), limits: Limits())
      }
    }
  }

  /// Takes out what the reader objects to until it is content. The schema cannot say which keys exclude each other.
  private static func mend(_ draft: JSON, in campaign: Campaign) throws -> (JSON, Job)? {
    let mostRounds = 5
    var document = draft
    for _ in 0..<mostRounds {
      try campaign.note(document.bytes)
      var mistakes: [Diagnostic] = []
      do {
        let job = try Job(document, limits: Limits())
        // Most extreme sizes are refused, which would hide all that comes after that check.
        if (try? RenderPlan(job, limits: .widest)) != nil || job.size == plainSize { return (document, job) }
        document["size"] = .numbers([plainSize.x, plainSize.y])
        if campaign.dice.chance(0.8) { document["pixelRatio"] = nil }
        continue
      } catch {
        mistakes = error.diagnostics
      }
      try promise(!mistakes.isEmpty && mistakes.allSatisfy { $0.pointer != nil }, "a refusal says where")
      // The last comes first, so that taking an item out of a list does not move the next one to be taken.
      for mistake in mistakes.reversed() { document.remove(at: (mistake.pointer ?? "").split(separator: "/")[...]) }
      if document["size"] == nil { document["size"] = .numbers([plainSize.x, plainSize.y]) }
    }
    return nil
  }

  private static let plainSize = SIMD2<Double>(8, 6)
}

extension JSON {
  fileprivate var keyNames: [String] {
    members?.flatMap { [$0.key] + $0.value.keyNames } ?? items?.flatMap(\.keyNames) ?? []
  }

  /// Removes the value at the steps of a pointer. A list of numbers goes as a whole.
  fileprivate mutating func remove(at steps: ArraySlice<Substring>) {
    guard let step = steps.first.map(String.init) else { return }
    let rest = steps.dropFirst()
    if var items, let index = Int(step), items.indices.contains(index) {
      if rest.isEmpty { items.remove(at: index) } else { items[index].remove(at: rest) }
      value = .array(items)
    } else if rest.isEmpty || self[step]?.items?.first?.double != nil {
      self[step] = nil
    } else {
      self[step]?.remove(at: rest)
    }
  }
}
