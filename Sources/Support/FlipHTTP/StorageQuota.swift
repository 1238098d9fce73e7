/// What the bytes of a request or a response count against while they wait. They are given back when it is dropped.
package protocol StorageQuota: AnyObject {
  /// Counts `total` bytes in place of those counted so far. Throws when there is no room for them.
  func store(_ total: Int) throws
}
