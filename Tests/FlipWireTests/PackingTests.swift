import FlipProtocol
import FlipScene
import Posix
import Testing

@testable import FlipWire

@Suite struct PackingTests {
  private static let rules = PathRules(
    rootNodes: [FileStatus.Node(device: .max, inode: 2)], hiddenNodes: [FileStatus.Node(device: 3, inode: 4)])

  /// A setup in which no packed field has its default.
  private func fullSetup() throws -> JobSetup {
    var limits = Limits()
    limits[.frameSeconds] = 0.5
    var info = AssetInfo(stamp: "1:2")
    info.size = [1.5, 2]
    info.isOpaque = true
    info.isVector = true
    info.hasText = true
    info.uniforms = ["a": 0, "b": 4]
    info.warnings = ["is animated"]
    var setup = JobSetup(limits: limits, hasFilePerFrame: true)
    let nowhere = PathRules(rootNodes: [], hiddenNodes: [])
    setup.locations = [.file("/é", Self.rules), nil, .dataURI("data:,"), .file("/a", .anywhere), .file("/b", nowhere)]
    setup.assets = [info]
    setup.hasSharedSpaces = true
    setup.fonts = "digest"
    setup.resizedFaces = ["/layers/0", "/layers/1/back"]
    setup.partCounts = ["/layers/0": 3]
    setup.isExcerpt = true
    setup.output = 2
    setup.target = .files(try PathPattern("/100%%/%04d-%%.png"), Self.rules)
    setup.tag = "tag"
    setup.outputName = "name"
    return setup
  }

  private func expectArrival(of setup: JobSetup, body: [UInt8] = [1, 10, 2]) throws {
    let (near, far) = try UnixSocket.packetPair()
    let request = Request.load(job: 7, setup)
    try Channel<Request, Reply>(near).send(request, body: body)
    let parcel = try #require(try Channel<Reply, Request>(far).receive(waiting: false))
    #expect(parcel.message.jsonText() == request.jsonText() && parcel.body == body)
  }

  /// A new field needs its lines in PackedSetup.swift and in `fullSetup`, before it is counted here.
  @Test func everyFieldOfASetupIsPacked() throws {
    let setup = try fullSetup()
    #expect(Mirror(reflecting: setup).children.count == 14)
    #expect(Mirror(reflecting: setup.assets[0]).children.count == 9)
    #expect(Mirror(reflecting: Self.rules).children.count == 2)
    try expectArrival(of: setup)
  }

  @Test func aSetupWithAClipArrives() throws {
    var setup = try fullSetup()
    setup.assets[0].media = MediaInfo(seconds: 0.1)
    setup.assets[0].media?.frames = FrameTimes(stamps: [0, 33, 67], secondsPerStamp: 0.001)
    try expectArrival(of: setup)
  }

  @Test func aSetupWithPagesArrives() throws {
    var setup = try fullSetup()
    setup.assets[0].pages = PageInfo(count: 9, isPDF: true, sizes: [[595.5, 842], [300, 400]])
    try expectArrival(of: setup)
  }

  @Test func everyTargetArrives() throws {
    var long = try PathPattern("%d.png")
    long.prefix = String(repeating: "/a", count: 3000)
    var setup = try fullSetup()
    let single = try PathPattern("/a.png")
    for target in [FrameTarget.whole, .pieces, .slots(count: 5), .files(long, .anywhere), .files(single, .anywhere)] {
      setup.target = target
      try expectArrival(of: setup)
    }
  }

  @Test func aBodyTooLargeForAPacketArrives() throws {
    try expectArrival(of: fullSetup(), body: Array(repeating: 9, count: 100_000))
  }

  @Test func aMessageThatIsCutShortIsRefused() throws {
    var packer = Packer()
    #expect(Request.load(job: 1, try fullSetup()).pack(into: &packer))
    for length in packer.bytes.indices {
      var unpacker = Unpacker(packer.bytes[..<length])
      #expect(throws: Problem.damagedMessage) { try Request(from: &unpacker) }
    }
  }
}
