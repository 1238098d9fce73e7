import CPosix

/// Wakes a thread that waits on descriptors.
package struct Doorbell: Sendable {
  /// Readable from a call of `ring` until the next call of `silence`.
  package let descriptor: Descriptor

  package init() throws { descriptor = Descriptor(owning: try call { flipd_eventfd() }) }

  package func ring() { withUnsafeBytes(of: UInt64(1)) { try? descriptor.write($0) } }
  package func silence() { _ = try? descriptor.read(upTo: MemoryLayout<UInt64>.size) }
}
