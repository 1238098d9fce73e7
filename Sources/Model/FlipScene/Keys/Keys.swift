import FlipJSON

/// The keys that each object of a job may have.
package enum Keys {
  package static let job = [
    "version", "size", "pixelRatio", "fps", "duration", "background", "sublayerPerspective", "layers", "files",
    "output", "outputs", "motionBlur", "grid", "audio",
  ]
  package static let placement = Placement.keys.map(\.name)
  /// The keys of a layer that can be animated, apart from those of its face.
  package static let layerValues = placement + Values.objectKeys.map(\.name)
  /// The keys of a face that can be animated.
  package static let faceValues = Values.faceKeys.map(\.name)
  /// All keys that can be animated.
  package static let values = layerValues + faceValues
  /// What a face shows of its own, apart from its sublayers.
  static let faceContent = faceValues + Face.keys.filter { $0.animated == nil }.map(\.own.name)
  package static let face = faceContent + ["layers", "grid", "animations"]
  package static let back = face + ["axis"]
  package static let layer =
    layerValues + face + [
      "id", "anchor", "perspective", "transform", "sublayerPerspective", "preserve3D", "clip", "back", "doubleSided",
      "mask", "blend", "edgeColor",
    ]
  /// The keys that need a plane to act on, apart from a face's own.
  static let ofPlane = [
    "back", "border", "shadow", "filter", "mask", "blend", "backdropBlur", "thickness", "edgeColor", "gloss", "bend",
    "bendAxis", "shade", "book", "foil", "reflection",
  ]
  package static let book = ["pages", "range", "binding", "cover", "turned", "hold", "duration", "close", "gutter"]
  package static let border = Border.names
  package static let shadow = Shadow.names
  package static let filter = LayerFilter.names
  package static let foil = Foil.names
  package static let reflection = Reflection.names
  package static let gradient = Gradient.names
  package static let animation = [
    "start", "duration", "easing", "to", "from", "keyframes", "repeat", "autoreverse", "transition", "face",
    "pullBack", "shade", "drag", "range", "fling", "delay", "hold", "path",
  ]
  package static let keyframe = values + ["at", "easing"]
  /// A keyframe in the animations of a back or an incoming face.
  static let faceKeyframe = faceValues + ["at", "easing"]
  package static let spring = ["mass", "stiffness", "damping", "velocity", "response", "dampingFraction"]
  package static let grid = ["columns", "gap", "padding"]
  package static let video = ["path", "start", "trim", "rate", "loop", "volume"]
  package static let audio = ["path", "start", "trim", "loop", "volume", "fadeIn", "fadeOut", "duck"]
  package static let view = ["center", "zoom"]
  package static let shader = ["shader", "uniforms"]
  package static let output = [
    "path", "format", "frames", "times", "count", "pixelRatio", "fps", "columns", "gap", "labels", "matte", "quality",
    "lossy", "effort", "maxBytes", "loop", "plays",
  ]

  // A template's own keys are gone by the time that the job is read.
  package static let template = ["parameters", "values", "seed"]
  package static let parameter = ["default", "from", "map", "decimals", "description"]
  package static let conditions = ["if", "unless"]
  package static let repetition = ["each", "stagger"]
  package static let each = ["letters", "words", "lines", "files", "pad", "until"]
  package static let variations = Variation.Kind.allCases.map(\.rawValue)

  /// Names from Core Animation and CSS, with the key that does their work here, and anything to add.
  private static let foreign: [String: (key: String, note: String)] = [
    "anchorPoint": ("anchor", ""), "bounds": ("size", ""), "zPosition": ("zIndex", ""), "contents": ("image", ""),
    "contentsRect": ("crop", ""), "backgroundColor": ("background", ""),
    "contentsGravity": ("fit", " (Core Animation's default is \"fill\")"), "masksToBounds": ("clip", ""),
    "sublayers": ("layers", ""), "isDoubleSided": ("doubleSided", ""), "isHidden": ("opacity", ": 0"),
    "m34": ("perspective", ": d, for m34 = −1/d"), "sublayerTransform": ("sublayerPerspective", ": d, for m34 = −1/d"),
    "CATransform3DRotate": ("rotateX", ", \"rotateY\" or \"rotateZ\""), "CATransformLayer": ("preserve3D", ""),
    "beginTime": ("start", ""), "timingFunction": ("easing", ""), "repeatCount": ("repeat", ", which counts each way"),
    "autoreverses": ("autoreverse", ""), "fromValue": ("from", ""), "toValue": ("to", ""),
    "contentsScale": ("pixelRatio", ""), "borderWidth": ("border", ": {\"width\": …}"),
    "borderColor": ("border", ": {\"color\": …}"), "shadowColor": ("shadow", ": {\"color\": …}"),
    "shadowOffset": ("shadow", ": {\"offset\": …}"), "shadowRadius": ("shadow", ": {\"radius\": …}"),
    "initialVelocity": ("velocity", ""), "dampingRatio": ("dampingFraction", ""), "borderRadius": ("cornerRadius", ""),
    "width": ("size", ": [width, height]"), "height": ("size", ": [width, height]"), "src": ("image", ""),
    "rotate": ("rotateZ", ""), "rotation": ("rotateZ", ""), "alpha": ("opacity", ""), "children": ("layers", ""),
    "CAGradientLayer": ("gradient", ""), "colors": ("gradient", ": {\"colors\": […]}"), "startPoint": ("start", ""),
    "endPoint": ("end", ""), "stops": ("locations", ", beside \"colors\""), "kind": ("type", ""),
    "angle": ("end", ", with \"start\": two points in units of the face's size"), "filters": ("filter", ""),
    "saturate": ("saturation", ""), "grayscale": ("saturation", ": 0"), "blurRadius": ("radius", ", which is σ"),
    "brightness": ("filter", ": {\"brightness\": …}"), "contrast": ("filter", ": {\"contrast\": …}"),
    "saturation": ("filter", ": {\"saturation\": …}"), "blur": ("filter", ": {\"blur\": …}"),
    "compositingFilter": ("blend", ""), "blendMode": ("blend", ""), "mixBlendMode": ("blend", ""),
    "backdropFilter": ("backdropBlur", ": σ"), "backgroundFilters": ("backdropBlur", ": σ"),
    "UIVisualEffectView": ("backdropBlur", ": σ"), "maskImage": ("mask", ": {\"image\": …}"), "maskView": ("mask", ""),
    "boxShadow": ("shadow", ""), "dropShadow": ("shadow", ": {\"shape\": \"content\"}"),
    "shadowOpacity": ("shadow", ": {\"color\": …}, with an alpha"), "shadowPath": ("shadow", ": {\"shape\": …}"),
    "depth": ("thickness", ""), "shutterAngle": ("motionBlur", ""), "zoom": ("view", ": {\"zoom\": …}"),
    "boxReflect": ("reflection", ""), "endDelay": ("hold", ""),
  ]

  /// The message for a key that is not among the `known` ones, with the best advice that there is.
  static func complaint(about key: String, among known: [String]) -> String {
    let start = "unknown key \(Suggestion.quote(key))"
    if let hint = foreign[camelCase(key)], known.contains(hint.key) {
      return "\(start); here it is \"\(hint.key)\"\(hint.note)"
    }
    if let place = place(ofTemplateKey: key) { return "\(start); it belongs \(place)" }
    if let meant = Suggestion.nearMiss(of: key, among: known + templateKeys(beside: known)) {
      return "\(start); did you mean \"\(meant)\"?"
    }
    return "\(start); this object takes \(known.joined(separator: ", "))"
  }

  private static func place(ofTemplateKey key: String) -> String? {
    if template.contains(key) { return "at the top of the job" }
    if conditions.contains(key) { return "on a layer, an animation or an output" }
    if key == "each" { return "on an item of \"layers\" or \"animations\"" }
    return key == "stagger" ? "beside \"each\"" : nil
  }

  /// What a template may have in an object of these keys.
  private static func templateKeys(beside known: [String]) -> [String] {
    if known == job { return template }
    if known == layer || known == animation { return conditions + repetition }
    return known == output ? conditions : []
  }

  /// CSS's `mix-blend-mode` as a script spells it, `mixBlendMode`.
  private static func camelCase(_ name: String) -> String {
    let words = name.split(separator: "-")
    let capitalized = words.dropFirst().map { $0.prefix(1).uppercased() + $0.dropFirst() }
    return (words.first ?? "") + capitalized.joined()
  }
}
