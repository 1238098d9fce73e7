import FlipJSON

extension Field {
  /// An animation needs one of these.
  private static let changingKeys = ["to", "from", "keyframes", "transition", "face", "hold"]
  /// Times or coordinates that are closer than this differ only by rounding.
  private static let roundingError = 1e-9
  /// A `mat4` has this many.
  private static let mostUniformNumbers = 16
  /// Within these, a spring's stiffness and damping are numbers that a job may have.
  private static let responses = 0.001...10_000
  private static let dampingFractions = 0.0...1000
  private static let defaultResponse = 0.5

  func animations(of holder: FaceHolder, depth: Int) -> [Animation]? {
    guard spend(json.items?.count ?? 0, of: .animations, called: "animations") else { return nil }
    /// The transitions that have no mistakes, by their places among the animations that could be read.
    var validTransitions: [(field: Field, index: Int)] = []
    var count = 0
    let animations = list(of: "animations") { field -> Animation? in
      let before = findings.mistakes.count
      guard let animation = field.animation(of: holder, depth: depth) else { return nil }
      if animation.transition != nil, findings.mistakes.count == before { validTransitions.append((field, count)) }
      count += 1
      return animation
    }
    guard validTransitions.count > 1, let clocks = animations?.clocks() else { return animations }
    let transitions = validTransitions.map { (field: $0.field, clock: clocks[$0.index]) }
    Self.refuseOverlaps(among: transitions.sorted { $0.clock.start < $1.clock.start })
    return animations
  }

  /// Visits each of this face's animations. Mistakes in the list's shape have been reported when it was read.
  func forEachAnimation(_ visit: (Field) -> Void) { self["animations"]?.forEachItem(visit) }

  /// Visits each `from`, `to` and keyframe of this face's animations.
  func forEachAnimatedValues(_ visit: (Field) -> Void) {
    forEachAnimation { animation in
      for key in ["from", "to"] { animation[key].map(visit) }
      animation["keyframes"]?.forEachItem(visit)
    }
  }

  func forEachItem(_ visit: (Field) -> Void) {
    if json.items != nil { _ = list(of: "items", visit) }
  }

  private static func refuseOverlaps(among transitions: [(field: Field, clock: Clock)]) {
    for (earlier, later) in zip(transitions, transitions.dropFirst()) {
      guard later.clock.start < earlier.clock.end - roundingError else { continue }
      let start = JSON.format(later.clock.start)
      // The end is rounded up, so that a user who copies it into "start" is rid of the overlap.
      let microsecondsPerSecond = 1e6
      let end = JSON.format((earlier.clock.end * microsecondsPerSecond).rounded(.up) / microsecondsPerSecond)
      later.field.report(
        "a layer's transitions may not overlap: this starts at \(start), but another runs until \(end)")
    }
  }

  private var changesNothing: Bool { Self.changingKeys.allSatisfy { self[$0] == nil } }

  private func animation(of holder: FaceHolder, depth: Int) -> Animation? {
    let isValid = isObject(of: Keys.animation) { key in
      Keys.values.contains(key) ? "\"\(key)\" belongs inside \"to\": {\"to\": {\"\(key)\": …}}" : nil
    }
    guard isValid else { return nil }
    var animation = Animation()
    animation.followsPrevious = self["start"]?.json.text == Animation.then
    animation.start = animation.followsPrevious ? nil : self["start"]?.start()
    animation.delay = self["delay"]?.number()
    animation.duration = self["duration"]?.nonNegative()
    animation.hold = self["hold"]?.nonNegative()
    animation.path = self["path"]?.choice()
    animation.easing = self["easing"]?.easing()
    animation.from = self["from"]?.values(of: holder)
    animation.to = self["to"]?.values(of: holder)
    animation.keyframes = self["keyframes"]?.keyframes(of: holder) ?? []
    animation.repeatCount = self["repeat"]?.integer(in: 1...Self.largestWhole) ?? 1
    animation.autoreverse = self["autoreverse"]?.bool() ?? false
    animation.transition = self["transition"]?.transition()
    animation.face = self["face"]?.face(of: .transition, depth: depth)
    animation.pullBack = self["pullBack"]?.bool()
    animation.shade = self["shade"]?.number(in: 0...1)
    animation.drag = drag()
    checkCombination(animation, of: holder)
    // An animation that changes nothing is not reported when it has a "$schema" key. It would be once it is written
    // out without that key, so it gets an empty "to".
    if changesNothing { animation.to = Values() }
    return animation
  }

  /// A time. The caller has looked for `"then"`.
  func start() -> Double? { json.double == nil ? expected("a number or \"then\"") : number() }

  private func checkCombination(_ animation: Animation, of holder: FaceHolder) {
    func refuse(_ keys: [String], _ reason: String) { for key in keys { self[key]?.report("\"\(key)\" \(reason)") } }
    if changesNothing {
      // A mistyped key has been reported already, and is the likely cause.
      if json.members?.allSatisfy({ Keys.animation.contains($0.key) }) == true {
        report("this animation changes nothing; give it \"to\", \"from\", \"keyframes\" or \"transition\"")
      }
    }
    if self["keyframes"] != nil { refuse(["from", "to"], "cannot stand beside \"keyframes\"; keep one way") }
    if self["transition"] == nil { refuse(["face", "pullBack", "shade"], "needs a \"transition\" beside it") }
    if animation.transition?.turns == false {
      refuse(["pullBack"], "is only for flips and cubes")
      if animation.transition != .flap { refuse(["shade"], "is only for flips and cubes, and for a flap") }
    }
    if holder != .layer { refuse(["transition"], "belongs in the animations of the layer, not of a face") }
    if self["path"] != nil, !animation.sets({ $0.view != nil }), findings.mistakes.isEmpty {
      refuse(["path"], "is only for an animation of \"view\"")
    }
    if self["drag"] == nil { refuse(["range", "fling"], "needs a \"drag\" beside it") }
    if animation.repeatCount > 1, self["transition"] != nil {
      refuse(["repeat"], "cannot be used on a transition; list the transition again with a later \"start\"")
    } else if animation.repeatCount > 1, self["drag"] != nil {
      refuse(["repeat"], "cannot be used on a drag; add more samples")
    }
    checkThatSpringEnds(animation.easing)
  }

  /// `easing` is this object's.
  func checkThatSpringEnds(_ easing: Easing?) {
    guard case .spring(let spring) = easing, self["duration"] == nil, spring.settlingTime > Self.largest else { return }
    self["easing"]?.report("this spring never comes to rest; give it more \"damping\", or give a \"duration\"")
  }

  private func values(of holder: FaceHolder) -> Values? {
    values(among: holder == .layer ? Keys.values : Keys.faceValues)
  }

  private func values(among keys: [String]) -> Values? {
    let isValid = isObject(of: keys) { key in
      if key == "transform" { return "a matrix is fixed; animate rotateX, rotateY, rotateZ, scale and translate" }
      if key == "mask" { return "a mask is a layer; give it \"animations\" of its own" }
      if Keys.layerValues.contains(key) { return "\"\(key)\" is not a face's own; animate it on the layer" }
      guard Keys.layer.contains(key) else { return nil }
      return "\"\(key)\" cannot be animated; these can: \(Keys.values.joined(separator: ", "))"
    }
    return isValid ? animatedValues() : nil
  }

  /// The keys of an object that is known to have no others.
  func animatedValues() -> Values {
    var values = Values()
    values.placement = placement()
    read(Values.objectKeys, into: &values)
    read(Values.faceKeys, into: &values)
    return values
  }

  private func keyframes(of holder: FaceHolder) -> [Keyframe]? {
    let count = json.items?.count ?? 0
    guard spend(count, of: .keyframes, called: "keyframes and drag samples") else { return nil }
    if json.items != nil, count < 2 { return fail("give at least two keyframes, one at 0 and one at 1") }
    var index = 0
    var previous = 0.0
    var firstKeys: [String]?
    return list(of: "keyframes") { field in
      defer { index += 1 }
      let before = findings.mistakes.count
      guard let values = field.values(among: holder == .layer ? Keys.keyframe : Keys.faceKeyframe) else { return nil }
      if findings.mistakes.count == before {
        let keys = values.namesOfSetKeys
        if let firstKeys, keys != firstKeys {
          field.report("every keyframe needs the same keys; the first has \(firstKeys.joined(separator: ", "))")
        }
        firstKeys = firstKeys ?? keys
      }
      guard let place = field["at"] else { return field.fail("the key \"at\" is missing; add its place in 0…1") }
      guard let at = place.number(in: 0...1) else { return nil }
      if index == 0, at != 0 { place.report("the first keyframe must be at 0") }
      if index == count - 1, at != 1 { place.report("the last keyframe must be at 1") }
      if at < previous { place.report("\"at\" must rise, but the keyframe before is at \(JSON.format(previous))") }
      previous = at
      return Keyframe(at: at, easing: field["easing"]?.easing(), values)
    }
  }

  func easing() -> Easing? {
    if json.items != nil { return bezier() }
    if json.members != nil { return spring() }
    if json.text == "spring" { return fail("a spring is an object, as in {\"stiffness\": 100, \"damping\": 10}") }
    if json.text == "default" { return fail("Core Animation's \"default\" is \"ease\" here") }
    return choice(among: Easing.named)
  }

  private func bezier() -> Easing? {
    guard let parts = numbers(4...4, "[x1, y1, x2, y2]") else { return nil }
    let first = SIMD2(parts[0], parts[1])
    let second = SIMD2(parts[2], parts[3])
    // Otherwise the curve could have two values at one time.
    guard (0...1).contains(first.x), (0...1).contains(second.x) else {
      return fail("x1 and x2 of [x1, y1, x2, y2] must be in 0…1")
    }
    return .bezier(first.x, first.y, second.x, second.y)
  }

  private func spring() -> Easing? {
    guard isObject(of: Keys.spring) else { return nil }
    var spring = Spring()
    if self["response"] != nil || self["dampingFraction"] != nil {
      for key in ["mass", "stiffness", "damping"] {
        self[key]?.report("\"\(key)\" cannot stand beside \"response\" or \"dampingFraction\"; keep one way")
      }
      let response = self["response"]?.number(in: Self.responses) ?? Self.defaultResponse
      let fraction = self["dampingFraction"]?.number(in: Self.dampingFractions)
      spring = fraction.map { Spring(response: response, dampingFraction: $0) } ?? Spring(response: response)
    }
    spring.mass = self["mass"]?.positive() ?? spring.mass
    spring.stiffness = self["stiffness"]?.positive() ?? spring.stiffness
    spring.damping = self["damping"]?.nonNegative() ?? spring.damping
    spring.velocity = self["velocity"]?.number() ?? spring.velocity
    return .spring(spring)
  }

  private func transition() -> Transition? {
    guard json.members != nil else { return choice(among: Transition.named) }
    guard isObject(of: Keys.shader) else { return nil }
    guard let path = self["shader"] else { return fail("the key \"shader\" is missing; add the path of a .glsl file") }
    let uniforms = self["uniforms"]?.entries { $0.uniform() } ?? [:]
    return path.fileName().map { .shader($0, uniforms: uniforms) }
  }

  private func uniform() -> Transition.Uniform? {
    func scalar(_ field: Field) -> Double? {
      field.json.flag.map { $0 ? 1 : 0 } ?? field.number()
    }
    if json.items != nil {
      let most = Self.mostUniformNumbers
      return numbers(1...most, "up to \(most) numbers", each: scalar).map { .numbers($0) }
    }
    if json.text != nil, json.double == nil, json.flag == nil { return fileName().map { .image($0) } }
    return scalar(self).map { .numbers([$0]) }
  }

  private func drag() -> Drag? {
    guard let field = self["drag"] else { return nil }
    guard spend(field.json.items?.count ?? 0, of: .keyframes, called: "keyframes and drag samples") else { return nil }
    if let count = field.json.items?.count, count < 2 { return field.fail("a drag needs at least two samples") }
    var previous = 0.0
    let samples = field.list(of: "[time, coordinate] samples") { item -> SIMD2<Double>? in
      guard let sample = item.pair("[time, coordinate]") else { return nil }
      if sample.x < previous { return item.fail("times must rise from 0, but this is before \(JSON.format(previous))") }
      previous = sample.x
      return sample
    }
    let range = self["range"]?.pair("[from, to]") ?? [0, 1]
    if abs(range.y - range.x) < Self.roundingError { return self["range"]?.fail("the two ends of a range must differ") }
    return samples.map { Drag($0, range: range, fling: self["fling"]?.bool() ?? false) }
  }
}
