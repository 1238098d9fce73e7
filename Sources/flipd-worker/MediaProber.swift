import FlipMedia
import FlipProtocol
import FlipScene
import FlipWire

/// Looks at a clip or a sound before its job is accepted.
enum MediaProber {
  static func examine(_ file: AssetFile, as kind: Asset.Kind, for probe: Probe) throws -> AssetInfo {
    throw Problem(.badInput, "is a clip or a sound, which this flipd cannot play")
  }
}
