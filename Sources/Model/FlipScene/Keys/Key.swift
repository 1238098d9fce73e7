import FlipJSON

/// A value while it is animated. Every type is held as four numbers, so that all keys interpolate alike.
typealias Vector = SIMD4<Double>

/// A row of the table of keys: a name in a job file, and the stored property of `Owner` that holds its value.
package final class Key<Owner>: Sendable {
  typealias Path<Value> = WritableKeyPath<Owner, Value?> & Sendable

  package let name: String
  /// The default as a job file would have it. Nil when it is no fixed value.
  package let defaultJSON: JSON?
  package let path: PartialKeyPath<Owner> & Sendable
  /// Nil for a key that has no track of its own.
  let rule: Track.Rule?
  /// Checks a field and stores its value.
  let read: @Sendable (Field, inout Owner) -> Void
  /// The value for a job file. Nil when the key is not set.
  let json: @Sendable (Owner) -> JSON?
  /// The value for a track. Nil when the key is not set, or has no track.
  let vector: @Sendable (Owner) -> Vector?

  /// A key that can be animated.
  ///
  /// It is inlined so that the compiler makes each row's closures for that row's own types.
  @inline(__always)
  init<Value>(_ name: String, _ path: Path<Value>, _ type: AnimatableType<Value>, default standard: Default<Value>) {
    let property = StoredProperty(path)
    self.name = name
    self.path = path
    defaultJSON = standard.fixedValue.map(type.json)
    rule = Track.Rule(standard: standard.map(type.vector), clamp: type.clamp)
    read = { field, owner in property.set(type.read(field), in: &owner) }
    json = { owner in property.get(from: owner).map(type.json) }
    vector = { owner in property.get(from: owner).map(type.vector) }
  }

  /// A key that is only read and written.
  @inline(__always)
  init<Value>(_ name: String, _ path: Path<Value>, _ type: PlainType<Value>) {
    let property = StoredProperty(path)
    self.name = name
    self.path = path
    defaultJSON = nil
    rule = nil
    read = { field, owner in property.set(type.read(field), in: &owner) }
    json = { owner in property.get(from: owner).map(type.json) }
    vector = { _ in nil }
  }

  /// A key of an object, which always has a value.
  init<Value>(
    _ name: String, always path: WritableKeyPath<Owner, Value> & Sendable,
    read: @escaping @Sendable (Field) -> Value?, json: @escaping @Sendable (Value) -> JSON?,
    vector: @escaping @Sendable (Value) -> Vector? = { _ in nil }
  ) {
    let property = StoredProperty(path)
    self.name = name
    self.path = path
    defaultJSON = nil
    rule = nil
    self.read = { field, owner in if let value = read(field) { property.set(value, in: &owner) } }
    self.json = { owner in json(property.get(from: owner)) }
    self.vector = { owner in vector(property.get(from: owner)) }
  }
}

extension Array {
  /// Those of a table's keys that are set, for a job file.
  func members<Owner>(of owner: Owner) -> [JSON.Member] where Element == Key<Owner> {
    compactMap { key in key.json(owner).map { JSON.Member(key.name, $0) } }
  }
}

/// A row for a key whose own value and an animation's are stored in different types, so that it has a key for each.
package struct SplitKey<Own, Animated>: Sendable {
  package let own: Key<Own>
  /// Nil for a key that cannot be animated.
  package let animated: Key<Animated>?
}

/// A row of a face's table.
package typealias FaceKey = SplitKey<Face, Values>

extension FaceKey {
  @inline(__always)
  init<Value>(
    _ name: String, _ inFace: Key<Face>.Path<Value>, _ inValues: Key<Values>.Path<Value>,
    _ type: AnimatableType<Value>, default standard: Value
  ) {
    own = Key(name, inFace, type, default: .value(standard))
    animated = Key(name, inValues, type, default: .value(standard))
  }

  @inline(__always)
  init<Value>(_ name: String, _ inFace: Key<Face>.Path<Value>, _ type: PlainType<Value>) {
    own = Key(name, inFace, type)
    animated = nil
  }
}

/// What a key is when a job leaves it out.
enum Default<Value> {
  case value(Value)
  case centreOfParent
  /// The image's size, scaled down to fit the parent. With no image, it is the parent's size.
  case fittedToParent
  /// What the object that holds the key has, which is always something.
  case ofObject

  var fixedValue: Value? { if case .value(let value) = self { value } else { nil } }

  func map<Other>(_ transform: (Value) -> Other) -> Default<Other> {
    switch self {
    case .value(let value): .value(transform(value))
    case .centreOfParent: .centreOfParent
    case .fittedToParent: .fittedToParent
    case .ofObject: .ofObject
    }
  }
}

extension Default: Sendable where Value: Sendable {}

extension Face {
  /// The keys that a face itself stores.
  static let ownKeys = keys.map(\.own)
}

extension Layer {
  /// The objects that a layer itself stores.
  static let ownObjectKeys = objectKeys.map(\.own)
}

extension Values {
  /// The layer's objects, as an animation sets them.
  package static let objectKeys = Layer.objectKeys.compactMap(\.animated) + [Key("book", \.book, .bookChanges)]
  /// The keys of a face that an animation can set. The layer's other keys are in its `placement`.
  package static let faceKeys = Face.keys.compactMap(\.animated) + [Key("text", \.text, .textChanges)]

  /// The names of the keys that are set. `frame` counts as `size` and `position`, and an object's are as in
  /// `shadow.radius`.
  var namesOfSetKeys: [String] {
    var names: [String] = []
    for key in Placement.keys where placement.vector(of: key, anchor: .zero) != nil { names.append(key.name) }
    for key in Self.objectKeys { names += key.namesSet(in: self) }
    for key in Self.faceKeys { names += key.namesSet(in: self) }
    return names
  }
}

extension Key<Values> {
  fileprivate func namesSet(in values: Values) -> [String] {
    if rule != nil { return vector(values) == nil ? [] : [name] }
    guard let written = json(values) else { return [] }
    return written.members?.map { "\(name).\($0.key)" } ?? [name]
  }
}
