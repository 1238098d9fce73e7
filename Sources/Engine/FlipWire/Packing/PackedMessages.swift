import FlipProtocol

/// What a channel carries. The messages that pass for every job are packed, and the rare ones go as JSON.
///
/// `Codable` alone would make the benchmark `thumb` 9% slower.
package protocol Message: Codable {
  /// False, with nothing written, for a message that goes as JSON.
  func pack(into packer: inout Packer) -> Bool
  /// Throws for bytes that `pack` cannot have written.
  init(from unpacker: inout Unpacker) throws
  /// Whether its numbers are safe to compute with. The receiver checks that, however the message came.
  var isValid: Bool { get }
}

/// The frames and bytes that a message may speak of. It is more than any job has, and leaves room to add them up.
private let validAmounts = 0...(1 << 48)

extension Request: Message {
  private enum Tag: Int {
    case run, forget, stop, load
  }

  package var isValid: Bool {
    guard case .run(_, let frames) = self else { return true }
    return validAmounts.contains(frames.lowerBound) && validAmounts.contains(frames.upperBound)
  }

  package func pack(into packer: inout Packer) -> Bool {
    switch self {
    case .run(let job, let frames):
      packer.put(tag: Tag.run)
      packer.put(job)
      packer.put(frames.lowerBound)
      packer.put(frames.upperBound)
    case .forget(let job):
      packer.put(tag: Tag.forget)
      packer.put(job)
    case .stop:
      packer.put(tag: Tag.stop)
    case .load(let job, let setup) where setup.reduction == nil && !setup.hasMedia && !setup.hasPages:
      packer.put(tag: Tag.load)
      packer.put(job)
      packer.put(setup)
    case .load, .probe, .encode:
      return false
    }
    return true
  }

  package init(from unpacker: inout Unpacker) throws {
    switch try unpacker.tag(Tag.self) {
    case .run:
      let job = try unpacker.integer()
      let start = try unpacker.integer()
      let end = try unpacker.integer()
      guard start <= end else { throw Problem.damagedMessage }
      self = .run(job: job, frames: start..<end)
    case .forget: self = .forget(job: try unpacker.integer())
    case .stop: self = .stop
    case .load: self = try .load(job: unpacker.integer(), unpacker.setup())
    }
  }
}

extension Reply: Message {
  package var isValid: Bool {
    guard case .progress(let frames, let bytes, _) = self else { return true }
    return validAmounts.contains(frames) && validAmounts.contains(bytes)
  }

  package func pack(into packer: inout Packer) -> Bool {
    guard case .progress(let frames, let bytes, let isLast) = self else { return false }
    packer.put(frames)
    packer.put(bytes)
    packer.put(isLast)
    return true
  }

  package init(from unpacker: inout Unpacker) throws {
    self = try .progress(frames: unpacker.integer(), bytes: unpacker.integer(), isLast: unpacker.flag())
  }
}
