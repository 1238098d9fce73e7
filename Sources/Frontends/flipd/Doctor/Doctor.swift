import FlipClient
import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipTables
import Posix

extension Command {
  static let doctor = Command(
    name: "doctor", summary: "Says what flipd finds on this machine, and how to get what is missing.",
    options: [.socket], example: "flipd doctor"
  ) { arguments in
    var rows = [["ok", "flipd", flipdVersion + ", with \(Quantity.spell(Host.usableCores, "core")) to use"]]
    var trials: Trials?
    do {
      let engine = try arguments.startEngine(mostWorkers: 1)
      let found = try engine.capabilities()
      rows.append(["ok", "OpenGL", "\(found.renderer), through \(found.backend == "egl" ? "EGL" : "OSMesa")"])
      trials = Trials(engine: engine)
    } catch let problem as Problem {
      rows.append(["missing", "OpenGL", problem.detail])
    }
    if let trials {
      rows += imageRows(trials) + outputRows(trials) + [fontRow(Preparer(engine: trials.engine))] + encoderRows(trials)
    }
    rows.append(workbookRow())
    rows.append(daemonRow(arguments.client))
    Terminal.print(Terminal.table(rows))
    return trials == nil ? .failed : .done
  }

  private static let images = [
    ("JPEG", TinyFiles.jpeg), ("PNG", TinyFiles.png), ("WebP", TinyFiles.webp), ("GIF", TinyFiles.gif),
    ("TIFF", TinyFiles.tiff), ("HEIC", TinyFiles.heic), ("AVIF", TinyFiles.avif), ("JPEG XL", TinyFiles.jxl),
    ("BMP", TinyFiles.bmp), ("Netpbm", TinyFiles.netpbm), ("SVG", TinyFiles.svg), ("PDF", TinyFiles.pdf),
  ]
  /// What to install for a format that fails.
  private static let readers = [
    "BMP": "gdk-pixbuf's BMP loader", "PDF": "poppler's programs (apt install poppler-utils)",
    "HEIC": "libheif's decoder (apt install libheif-plugin-libde265)",
    "AVIF": "libheif's decoder (apt install libheif-plugin-dav1d)",
  ]

  private static func imageRows(_ trials: Trials) -> [[String]] {
    rows(
      about: "images",
      images.map { name, file in
        (name, trials.failure(reading: file).map { cause in readers[name].map { "\(cause); it takes \($0)" } ?? cause })
      })
  }

  private static func outputRows(_ trials: Trials) -> [[String]] {
    rows(about: "outputs", FileFormat.all.filter { !$0.isVideo }.map { ($0.name, trials.failure(writing: $0)) })
  }

  /// One row for all the formats that work, and one for each other.
  private static func rows(about topic: String, _ results: [(name: String, failure: String?)]) -> [[String]] {
    let working = results.filter { $0.failure == nil }.map(\.name)
    let failed = results.compactMap { name, failure in failure.map { ["missing", topic, "\(name): \($0)"] } }
    return (working.isEmpty ? [] : [["ok", topic, working.joined(separator: ", ")]]) + failed
  }

  private static func fontRow(_ preparer: Preparer) -> [String] {
    func canSet(in font: String) -> Bool {
      let job = #"{"size": [64, 64], "layers": [{"text": {"string": "A", "font": "\#(font)"}}]}"#
      return (try? preparer.prepare(JobRequest(.text(Array(job.utf8)), base: "/"))) != nil
    }
    guard canSet(in: "sans") else { return ["missing", "fonts", "text needs a font: apt install fonts-dejavu-core"] }
    guard canSet(in: "Arial") else {
      return ["missing", "fonts", "Arial and Helvetica need a stand-in: apt install fonts-liberation"]
    }
    return ["ok", "fonts", "sans, and a stand-in for Arial and Helvetica"]
  }

  private static func workbookRow() -> [String] {
    guard let program = LibreOffice.program else {
      return ["missing", "tables", ".xlsx needs LibreOffice Calc: \(LibreOffice.remedy)"]
    }
    return ["ok", "tables", ".xlsx, .xls and .ods, by \(program)"]
  }

  private static func daemonRow(_ client: Client) -> [String] {
    do {
      let health = try client.health()
      let workers = Quantity.spell(health.workers, "worker")
      return ["ok", "daemon", "\(health.version) on \(client.socket), \(workers), \(health.queueLength) queued"]
    } catch {
      return ["missing", "daemon", "\(error)"]
    }
  }

  private static func encoderRows(_ trials: Trials) -> [[String]] {
    guard let ffmpeg = try? VideoEncoder.program() else {
      return [["missing", "video", "mp4 and webm need ffmpeg, and so do clips and sounds: apt install ffmpeg"]]
    }
    func words(of list: String) -> [Substring] {
      let output = try? ChildProcess.output(of: ffmpeg, ["-hide_banner", list])
      return output?.split(separator: " ") ?? []
    }
    // A build from git has no version number, so this asks for the newest thing that flipd uses.
    guard words(of: "-filters").contains("setparams") else {
      return [["missing", "video", "\(ffmpeg) lacks the filter setparams; install a full ffmpeg, 4.1 or later"]]
    }
    let listed = words(of: "-encoders")
    let encoders: [(String, FileFormat, String)] = [
      ("video", .mp4, "libx264"), ("video", .webm, "libvpx-vp9"), ("sound", .mp4, "aac"), ("sound", .webm, "libopus"),
    ]
    let rows = encoders.map { topic, format, encoder in
      guard listed.contains(encoder[...]) else {
        return ["missing", topic, "\(format.name): \(ffmpeg) lacks \(encoder); install a full ffmpeg"]
      }
      let way = "\(format.name), by \(ffmpeg) with \(encoder)"
      let failure = trials.failure(writing: format, sound: topic == "sound" ? TinyFiles.sound : nil)
      return failure.map { ["missing", topic, "\(way): \($0)"] } ?? ["ok", topic, way]
    }
    return rows + [clipRow(ffmpeg, trials)]
  }

  private static func clipRow(_ ffmpeg: String, _ trials: Trials) -> [String] {
    guard let ffprobe = Path.program(named: "ffprobe") else {
      return ["missing", "clips", "clips and sounds need ffprobe: apt install ffmpeg"]
    }
    if let failure = trials.failure(playing: TinyFiles.clip) {
      return ["missing", "clips", "\(failure); they need a full ffmpeg, 5.1 or later"]
    }
    return ["ok", "clips", "decoded by \(ffmpeg) and \(ffprobe)"]
  }
}
