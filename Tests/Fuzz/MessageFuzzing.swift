import FlipProtocol
import FlipScene
import FlipWire
import Posix
import Testing

extension Fuzz {
  @Test func requests() throws {
    var setup = JobSetup(limits: .widest, hasFilePerFrame: true)
    setup.target = .files(try PathPattern("/out/%04d.png"), .anywhere)
    setup.locations = [.file("/a.png", .anywhere), nil]
    setup.assets = [AssetInfo(stamp: "1")]
    let probe = Probe(isThorough: true, limits: Limits())
    let samples: [Request] = [.load(job: 1, setup), .encode(setup), .probe(probe), .run(job: 1, frames: 2..<9), .stop]
    try Self.fuzz("requests", samples) { request in
      if case .run(_, let frames) = request {
        try promise(frames.count >= 0 && frames.lowerBound >= 0, "a run has frames")
      }
      if case .encode(let setup) = request, case .files(let pattern, _) = setup.target {
        try promise(pattern.path(number: 7).utf8.count >= pattern.prefix.utf8.count, "a frame has a path")
      }
    }
  }

  @Test func replies() throws {
    var result = ProbeResult()
    result.findings = [.usable(AssetInfo(stamp: "1")), .unusable(Problem(.badInput, "is cut off"))]
    let samples: [Reply] = [
      .ready(Capabilities(backend: "a", renderer: "b")), .probed(result),
      .progress(frames: 3, bytes: 4096, isLast: true), .failed(Problem(.writeFailed, "no room", pointer: "/output")),
    ]
    try Self.fuzz("replies", samples) { reply in
      guard case .progress(let frames, let bytes, _) = reply else { return }
      // The daemon adds these to a job's totals.
      try promise(frames + frames >= 0 && bytes + bytes >= 0, "progress can be added up")
    }
  }

  /// Catches each message on a real socket, damages it, and sends it on to a channel.
  private static func fuzz<Kind: Message>(_ name: String, _ samples: [Kind], use: (Kind) throws -> Void) throws {
    let (near, far) = try UnixSocket.packetPair()
    let channel = Channel<Kind, Kind>(near)
    var packets = try samples.map { sample in
      try channel.send(sample, body: Array("{}".utf8))
      return try #require(try far.receivePacket(capacity: 1 << 16, waiting: true)).bytes
    }
    // A receiver also takes as JSON, which is packet kind 0, what a sender would pack.
    packets += samples.map { [0] + $0.jsonBytes() }
    try Campaign.run(name) { campaign in
      let packet = campaign.dice.damage(packet: campaign.dice.pick(packets))
      try campaign.note(packet)
      let files = campaign.dice.chance(0.1) ? [try Descriptor.memoryFile(campaign.dice.pick(packets))] : []
      try far.send(packet: packet, attaching: files)
      guard let parcel = try? channel.receive(waiting: true) else { return false }
      try use(parcel.message)
      return true
    }
  }
}

extension Dice {
  /// A packet is a byte that tells its kind, and then JSON or packed values.
  fileprivate mutating func damage(packet: [UInt8]) -> [UInt8] {
    switch roll(0...4) {
    case 0: return [UInt8(roll(0...3))] + packet.dropFirst()
    case 1:
      let words = [roll(0...3)] + (0..<3).map { _ in pick(Extremes.integers) }
      return packet.prefix(1) + words.withUnsafeBytes(Array.init)
    default: return damage(packet)
    }
  }
}
