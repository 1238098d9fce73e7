import FlipProtocol
import Posix

/// A job, a template or a table as the command line names it. `-` is standard input.
package struct InputFile: Sendable {
  private static let mostBytes = 1 << 30
  /// It holds ordinary files, unlike the rest of `/dev`.
  private static let memoryFolder = "/dev/shm/"

  private let operand: String

  package init(_ operand: String) { self.operand = operand }

  /// For messages.
  package var name: String { isStandardInput ? "standard input" : operand }
  package var absolutePath: String { Path.resolve(operand) }
  package var isStandardInput: Bool { operand == "-" }
  /// Whether it is a stream with no folder of its own, such as `/dev/fd/63` from a shell's `<(…)`.
  package var isPiped: Bool { isStandardInput || (operand.hasPrefix("/dev/") && !operand.hasPrefix(Self.memoryFolder)) }
  /// The folder against which the paths in it resolve.
  package var base: String { isPiped ? Path.current : Path.canonical(Path.split(operand).folder) }

  /// Stops somewhere past `limit`, so that the caller can tell that the file is too long. It throws a `SystemError`.
  package func read(limit: Int) throws -> [UInt8] {
    let descriptor = isStandardInput ? Descriptor.standardInput : try .reading(operand)
    return try descriptor.readAll(limit: limit)
  }

  /// Reads the whole file. A problem's message has no subject, so the caller adds the file's name.
  package func read() throws(Problem) -> [UInt8] {
    let bytes: [UInt8]
    do {
      bytes = try read(limit: Self.mostBytes)
    } catch {
      throw Problem(.badInput, "cannot be read: \(error)")
    }
    guard bytes.count <= Self.mostBytes else { throw Problem(.tooLarge, "is larger than 1 GiB", remedy: "split it") }
    return bytes
  }
}
