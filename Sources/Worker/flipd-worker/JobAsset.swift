import FlipMedia
import FlipProtocol
import FlipScene
import FlipWire

/// One of a job's assets, with what its probe found.
struct JobAsset {
  let asset: Asset
  let pointer: String
  let location: Location
  let info: AssetInfo

  /// Adds the asset's name and place to an error.
  func explain(_ error: any Error) -> Problem { Problem(error, reading: asset, at: location, pointer: pointer) }

  /// Throws when the file has changed since its probe. The error is yet to be explained.
  func file() throws -> AssetFile { try AssetFile(location, stamp: info.stamp) }

  func open<Result>(_ body: (AssetFile) throws -> Result) throws -> Result {
    do { return try body(file()) } catch { throw explain(error) }
  }
}

extension JobSetup {
  /// In the order of the job's `assets`.
  func inputs(of job: Job) -> [JobAsset] {
    zip(job.assets, zip(locations, assets)).map { use, found in
      let (location, info) = found
      return JobAsset(asset: use.asset, pointer: use.pointer, location: location ?? job.carried(use.asset), info: info)
    }
  }
}
