import FlipJSON

/// A value that a job writes as an object, and that is animated key by key.
protocol KeyedObject: Sendable {
  /// The keys that an animation sets.
  associatedtype Changes: Sendable

  /// One row for each key, in the order in which they are written.
  static var keys: [InnerKey<Self, Changes>] { get }
  /// What `{}` is.
  static var standard: Self { get }
  /// What an animation starts from on a layer that has no such object. It shows nothing.
  static var absent: Self { get }
  static var unchanged: Changes { get }
  /// Whether a number may stand for an object that has only its first key.
  static var takesNumber: Bool { get }

  /// Reports what is wrong between the keys of the object that `field` holds.
  func check(_ field: Field)
}

extension KeyedObject {
  static var takesNumber: Bool { false }

  func check(_ field: Field) {}

  static var names: [String] { keys.map(\.own.name) }
  static var animatedKeys: [Key<Changes>] { keys.compactMap(\.animated) }
}

/// A row of an object's table. Its default is what the object's `standard` has.
struct InnerKey<Object, Changes>: Sendable {
  typealias Path<Value> = WritableKeyPath<Object, Value> & Sendable

  let own: Key<Object>
  /// Nil for a key that cannot be animated.
  let animated: Key<Changes>?
  /// Stores a track's value. Nil for a key that has no track of its own.
  let pose: (@Sendable (Vector, inout Object) -> Void)?

  /// A key with one track. `inAnimations` is its type there, if that is narrower.
  init<Value>(
    _ name: String, _ path: Path<Value>, _ inChanges: Key<Changes>.Path<Value>, _ type: AnimatableType<Value>,
    inAnimations: AnimatableType<Value>? = nil
  ) {
    let property = StoredProperty(path)
    own = Key(name, always: path, read: type.read, json: type.json, vector: type.vector)
    // An object always has a value of its own, so the track never falls back on this default.
    animated = Key(name, inChanges, inAnimations ?? type, default: .ofObject)
    pose = { vector, object in property.set(type.value(vector), in: &object) }
  }

  /// A key that is only read and written. It is left out of a written job when it is `usual`.
  init<Value: Equatable & Sendable>(_ name: String, _ path: Path<Value>, _ type: PlainType<Value>, unless usual: Value)
  {
    own = Key(name, always: path, read: type.read, json: { $0 == usual ? nil : type.json($0) })
    animated = nil
    pose = nil
  }

  /// Such a key that has no usual value.
  init<Value>(_ name: String, optional path: Path<Value?>, _ type: PlainType<Value>) {
    own = Key(name, path, type)
    animated = nil
    pose = nil
  }

  /// A list, whose items each have a track.
  init<Item>(_ name: String, _ path: Path<[Item]>, _ inChanges: Key<Changes>.Path<[Item]>, _ type: PlainType<[Item]>) {
    own = Key(name, always: path, read: type.read, json: type.json)
    animated = Key(name, inChanges, type)
    pose = nil
  }

  /// Such a list that may be left out.
  init<Item>(
    _ name: String, optional path: Path<[Item]?>, _ inChanges: Key<Changes>.Path<[Item]>, _ type: PlainType<[Item]>
  ) {
    own = Key(name, path, type)
    animated = Key(name, inChanges, type)
    pose = nil
  }
}

extension PlainType where Value: KeyedObject {
  /// An object as a layer or a face has it.
  static func object() -> Self {
    Self(read: { $0.object() }, json: { JSON(.object(Value.keys.map(\.own).members(of: $0))) })
  }
}

extension PlainType {
  /// An object as an animation has it.
  static func changes<Object: KeyedObject>(of type: Object.Type) -> Self where Object.Changes == Value {
    Self(read: { $0.changes(of: Object.self) }, json: { JSON(.object(Object.animatedKeys.members(of: $0))) })
  }
}

extension SplitKey where Animated == Values {
  /// An object, whose own keys are in its type's table.
  init<Object: KeyedObject>(
    _ name: String, object inOwner: Key<Own>.Path<Object>, _ inValues: Key<Values>.Path<Object.Changes>
  ) {
    self.init(own: Key(name, inOwner, .object()), animated: Key(name, inValues, .changes(of: Object.self)))
  }
}
