/// What a `flipd-worker` is started for. The raw value is its command line.
package enum WorkerRole: String, Sendable {
  /// It is one of the pool.
  case draw
  /// The same, but it compiles its shaders before it says that it is ready.
  case drawWarm = "draw warm"
  /// It makes one sheet, outside the pool.
  case encode
  /// It mixes one video's sound, outside the pool.
  case mix

  /// The worker's end of its socket is this descriptor, the first after the standard ones.
  package static let socketNumber: Int32 = 3
  /// A worker of the pool finds the file of decoded pictures here, or /dev/null if there is none.
  package static let picturesNumber: Int32 = 4

  package var arguments: [String] { rawValue.split(separator: " ").map(String.init) }
}
