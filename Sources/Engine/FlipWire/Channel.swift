import FlipProtocol
import Posix

/// The first byte of a packet, which says what follows.
private enum PacketKind: UInt8 {
  /// A message as JSON, a line break, and the body. The JSON itself holds no line break.
  case json
  /// Nothing. The first file that comes with it holds the real packet.
  case spilled
  /// A message from a `Packer`, and the body.
  case packed
}

/// Carries messages between flipd and a worker. A message may bring bytes and an open file with it.
///
/// It wraps one end of a packet socket. A large message travels in a memory file, so every packet is small, and with a
/// non-blocking socket a stuck worker never blocks the sender. A worker may crash or be corrupted by a file, so every
/// message is checked as it is read. It keeps no state and has no lock: the engine's thread uses the channels of the
/// pool, and a sink's thread those of its encoder and its mixer.
package struct Channel<Outgoing: Message, Incoming: Message>: Sendable {
  /// A message, and what came with it.
  package struct Parcel {
    package let message: Incoming
    package let body: [UInt8]
    package let file: Descriptor?
  }

  private static var largestPacket: Int { 16 << 10 }
  private static var lineBreak: UInt8 { UInt8(ascii: "\n") }

  package let socket: Descriptor

  package init(_ socket: Descriptor) { self.socket = socket }

  /// Throws when the other side has gone, or has left so many packets unread that a non-blocking socket is full.
  package func send(_ message: Outgoing, body: [UInt8] = [], file: Descriptor? = nil) throws {
    let head = Self.head(for: message)
    let files = file.map { [$0] } ?? []
    if head.count + body.count <= Self.largestPacket {
      try socket.send(packet: head + body, attaching: files)
    } else {
      let spill = try Descriptor.memoryFile(head)
      try body.withUnsafeBytes { try spill.write($0, at: head.count) }
      try socket.send(packet: [PacketKind.spilled.rawValue], attaching: [spill] + files)
    }
  }

  /// All of a packet that comes before the body.
  private static func head(for message: Outgoing) -> [UInt8] {
    var packer = Packer()
    if message.pack(into: &packer) { return [PacketKind.packed.rawValue] + packer.bytes }
    return [PacketKind.json.rawValue] + message.jsonBytes(keepingDiagnostics: true) + [lineBreak]
  }

  /// Throws when the other side has gone, or the message is damaged. Nil when `waiting` is false and nothing has come.
  package func receive(waiting: Bool) throws -> Parcel? {
    guard var packet = try socket.receivePacket(capacity: Self.largestPacket, waiting: waiting) else { return nil }
    guard !packet.bytes.isEmpty else { throw Problem(.workerCrashed, "the connection to a worker has closed") }
    if packet.bytes.first == PacketKind.spilled.rawValue, !packet.files.isEmpty {
      packet.bytes = try packet.files.removeFirst().readAll()
    }
    let (message, body) = try Self.read(packet.bytes)
    guard message.isValid else { throw Problem.damagedMessage }
    return Parcel(message: message, body: Array(body), file: packet.files.first)
  }

  private static func read(_ packet: [UInt8]) throws -> (message: Incoming, body: ArraySlice<UInt8>) {
    let content = packet.dropFirst()
    switch packet.first.flatMap(PacketKind.init) {
    case .packed:
      var unpacker = Unpacker(content)
      let message = try Incoming(from: &unpacker)
      return (message, unpacker.rest)
    case .json:
      let json = content.prefix { $0 != lineBreak }
      return (try Incoming(json: json), content.dropFirst(json.count + 1))
    case .spilled, nil:
      throw Problem.damagedMessage
    }
  }
}
