/// Gets and sets a stored property of a struct, given its key path.
///
/// Following a key path at run time costs about a thousand instructions, and every key of every layer is looked at for
/// each job. So the path is turned into the property's offset once.
struct StoredProperty<Owner, Value>: Sendable {
  private let offset: Int

  init(_ path: WritableKeyPath<Owner, Value>) {
    guard let offset = MemoryLayout<Owner>.offset(of: path) else {
      preconditionFailure("a row in the table of keys needs a stored property")
    }
    self.offset = offset
  }

  @inline(__always)
  func get(from owner: Owner) -> Value {
    withUnsafePointer(to: owner) { (UnsafeRawPointer($0) + offset).assumingMemoryBound(to: Value.self).pointee }
  }

  @inline(__always)
  func set(_ value: Value, in owner: inout Owner) {
    withUnsafeMutablePointer(to: &owner) {
      (UnsafeMutableRawPointer($0) + offset).assumingMemoryBound(to: Value.self).pointee = value
    }
  }
}
