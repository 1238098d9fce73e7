import CPosix

/// Wakes a thread that waits on descriptors.
package struct Doorbell: Sendable {
  /// It can be read from a ring until the next `silence`.
  package let descriptor: Descriptor

  package init() throws { descriptor = Descriptor(owning: try call { flipd_eventfd() }) }

  package func ring() { withUnsafeBytes(of: UInt64(1)) { try? descriptor.write($0) } }
  package func silence() { _ = try? descriptor.read(upTo: MemoryLayout<UInt64>.size) }
}
