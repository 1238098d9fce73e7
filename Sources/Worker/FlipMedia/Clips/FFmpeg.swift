import FlipProtocol
import FlipWire
import Posix

/// A running `ffmpeg` or `ffprobe` that reads one asset. This is the one place that starts a program on a user's file.
///
/// The program gets the asset as an open descriptor, and may use only demuxers that open nothing else. It is killed
/// when this object is released, and also when the thread that made it ends, so that thread must outlive it.
final class FFmpeg {
  enum Program: String, CaseIterable { case ffmpeg, ffprobe }

  /// `mov` also reads MP4 and M4A, `matroska` WebM, `asf` WMV and WMA, and `mpegts` MTS. `mov` follows a link to
  /// another file only when told to.
  static let clipDemuxers = ["mov", "matroska", "mpegts", "mpeg", "avi", "asf"]
  private static let soundDemuxers = ["mp3", "aac", "ac3", "eac3", "amr", "wav", "w64", "aiff", "caf", "flac", "ogg"]
  /// How often a program is started on a task while it keeps being killed.
  private static let mostStarts = 3
  /// ffmpeg gets no file name, so it recognises an MP3 only after it has read past the cover picture.
  private static let mostProbedBytes = 16 << 20
  private static let mostComplaintBytes = 64 << 10
  private static let mostComplaintLines = 2

  /// The options that open the asset. With `analysing`, that many bytes may be read to learn what its streams hold.
  static func input(_ file: AssetFile, analysing bytes: Int?) throws -> String {
    // A steady tone repeats a byte as the packets of an MTS do, and ffmpeg would believe that over a WAV's header.
    let format = try file.fields(at: 8, count: 4).name(at: 0) == "WAVE" ? "-f wav" : ""
    let demuxers = (clipDemuxers + soundDemuxers).joined(separator: ",")
    let analysis = bytes.map { "-probesize \($0) -analyzeduration 1T" } ?? ""
    return """
      -protocol_whitelist file -format_whitelist \(demuxers) -formatprobesize \(mostProbedBytes) \(analysis) \
      \(format) -i file:/proc/self/fd/0
      """
  }

  /// Does a task again when its program is killed, since that says nothing of the file.
  static func retryingIfKilled<Value>(_ task: () throws -> Value) throws -> Value {
    for _ in 1..<mostStarts {
      do { return try task() } catch let problem as Problem where problem.code == .workerCrashed { continue }
    }
    return try task()
  }

  /// The options that start the input at the keyframe before a time, in the seconds of the file's stamps.
  static func seeking(to seconds: Double) -> String {
    // ffmpeg's times may have no exponent.
    let microseconds = Int(exactly: (seconds * 1e6).rounded()) ?? 0
    return "-seek_timestamp 1 -noaccurate_seek -ss \(microseconds)us"
  }

  /// The program's standard output.
  let output: Descriptor
  private let program: Program
  private let process: ChildProcess
  private let errors: Descriptor

  /// The program's path. The problem's text is the rest of a sentence that starts with an asset's name.
  @discardableResult
  static func path(of program: Program) throws(Problem) -> String {
    guard let path = Path.program(named: program.rawValue) else {
      throw Problem(
        .encoderFailed, "needs the \(program.rawValue) program, which is not in PATH; install it (apt install ffmpeg)")
    }
    return path
  }

  /// `options` are split at spaces, and hold no text of a user's. `stampLog` becomes the program's descriptor 3.
  init(_ program: Program, _ options: String, reading file: AssetFile, stampLog: Descriptor? = nil) throws {
    let (reading, writing) = try Descriptor.pipe()
    reading.widenPipe()
    self.program = program
    output = reading
    errors = try .memoryFile()
    let descriptors = [file.descriptor, writing, errors] + (stampLog.map { [$0] } ?? [])
    let arguments = options.split(separator: " ").map(String.init)
    process = try ChildProcess(Self.path(of: program), arguments, descriptors: descriptors)
  }

  deinit {
    process.kill()
    process.wait()
  }

  /// The bytes of memory that it shares with no other process.
  var memory: Int { process.privateMemory }

  /// Fills the buffer, or as much of it as there is output for. Returns how many bytes that is.
  func read(into buffer: UnsafeMutableRawBufferPointer) throws -> Int {
    var filled = 0
    while filled < buffer.count {
      let count = try output.read(into: UnsafeMutableRawBufferPointer(rebasing: buffer[filled...]))
      if count == 0 { break }
      filled += count
    }
    return filled
  }

  /// Waits for its end, once its output has ended. Returns why it failed, or nil when it did not. Throws when it was
  /// killed, which is no fault of the file's.
  func failure() throws(Problem) -> String? {
    let exit = process.wait()
    if exit.isKillOfFFmpeg {
      let cause = "\(program.rawValue) ended with \(exit)"
      throw Problem(.workerCrashed, "could not be read, because \(cause); see whether memory ran out, and try again")
    }
    guard exit != .status(0) else { return nil }
    // A line may start with the address of what wrote it, as in "[h264 @ 0x55d0]", or with the descriptor's path.
    let lines = complaints.split(separator: "\n").prefix(Self.mostComplaintLines).map { line in
      let text = line.first == "[" ? line.split(separator: "] ").last ?? line : line
      return text.split(separator: "file:/proc/self/fd/0: ").joined()
    }
    return lines.isEmpty ? "ffmpeg ended with \(exit)" : lines.joined(separator: "; ")
  }

  /// Whether it has written to standard error so far.
  var hasComplained: Bool { ((try? errors.status().size) ?? 0) > 0 }

  /// What it has written to standard error.
  var complaints: String {
    String(decoding: (try? errors.read(upTo: Self.mostComplaintBytes, at: 0)) ?? [], as: UTF8.self)
  }
}
