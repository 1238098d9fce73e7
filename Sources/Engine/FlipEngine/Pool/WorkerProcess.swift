import FlipProtocol
import FlipWire
import Posix

/// A running `flipd-worker`, and the socket to it.
struct WorkerProcess {
  let process: ChildProcess
  let channel: Channel<Request, Reply>

  /// A warm worker compiles its shaders before it says that it is ready.
  init(warm: Bool, decodedPictures: Descriptor?) throws {
    let (own, theirs) = try UnixSocket.packetPair()
    let null = try Descriptor.null()
    let role = warm ? WorkerRole.drawWarm : .draw
    let descriptors = [null, null, .standardError, theirs, decodedPictures ?? null]
    process = try ChildProcess(Self.program(), role.arguments, descriptors: descriptors)
    try own.makeNonBlocking()
    channel = Channel(own)
  }

  /// Sets what a worker's libraries read as they load, before it could set anything itself.
  static func prepareEnvironment() {
    // libimagequant's palettes would differ with the number of its threads.
    Host.setEnvironment("OMP_NUM_THREADS", to: "1")
    // Huge pages are faster for llvmpipe: with small ones, each row of a tile lies in another page.
    Host.setEnvironment("GLIBC_TUNABLES", to: "glibc.malloc.hugetlb=1", replacing: false)
  }

  /// The path of `flipd-worker`, which lies beside `flipd` in a build and under `libexec` once installed.
  static func program() throws(Problem) -> String {
    let folder = Path.split(Host.executable).folder
    let places = [folder + "/flipd-worker", Path.split(folder).folder + "/libexec/flipd/flipd-worker"]
    guard let program = places.first(where: Path.isExecutable) else {
      throw Problem(
        .unavailable, "flipd-worker is at neither \(places.joined(separator: " nor "))", remedy: "install flipd again")
    }
    return program
  }

  /// A message that cannot be sent means that the worker is lost. Killing it brings that to the pool's notice.
  func send(_ request: Request, body: [UInt8] = [], file: Descriptor? = nil) {
    do {
      try channel.send(request, body: body, file: file)
    } catch {
      process.kill()
    }
  }
}
