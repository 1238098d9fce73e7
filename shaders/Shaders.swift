/// The GLSL files of this folder, compiled into the worker.
package enum Shaders {
  package static let rectangle = text(PackageResources.rectangle_vert)
  package static let flat = text(PackageResources.flat_frag)
  package static let face = coverage + filtering + text(PackageResources.face_frag)
  package static let bend = coverage + filtering + sheen + text(PackageResources.bend_frag)
  package static let shadow = coverage + text(PackageResources.shadow_frag)
  package static let curl = coverage + text(PackageResources.curl_frag)
  package static let gradient = coverage + text(PackageResources.gradient_frag)
  package static let gloss = coverage + sheen + text(PackageResources.gloss_frag)
  package static let blur = coverage + text(PackageResources.blur_frag)
  package static let composite = coverage + text(PackageResources.composite_frag)
  package static let sum = coverage + text(PackageResources.sum_frag)
  package static let transition = text(PackageResources.transition_frag)
  private static let coverage = text(PackageResources.coverage_glsl)
  private static let filtering = text(PackageResources.filtering_glsl)
  private static let sheen = text(PackageResources.sheen_glsl)

  private static func text(_ bytes: [UInt8]) -> String { String(decoding: bytes, as: UTF8.self) }
}
