import FlipMedia
import FlipScene
import FlipWire

/// Looks at a clip or a sound before its job is accepted.
enum MediaProber {
  static func examine(_ file: AssetFile, as kind: Asset.Kind, for probe: Probe) throws -> AssetInfo {
    guard kind == .video else { return try MediaFile.sound(file) }
    return try MediaFile.clip(file, limits: probe.limits, isThorough: probe.isThorough)
  }
}
