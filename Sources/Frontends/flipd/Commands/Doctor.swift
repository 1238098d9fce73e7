import FlipClient
import FlipEngine
import FlipJSON
import FlipProtocol
import FlipTables
import FlipWire
import Posix

extension Command {
  static let doctor = Command(
    name: "doctor", summary: "Says what flipd finds on this machine, and how to get what is missing.",
    options: [.socket], example: "flipd doctor"
  ) { arguments in
    var rows = [["ok", "flipd", flipdVersion + ", with \(Quantity.spell(Host.usableCores, "core")) to use"]]
    var canDraw = true
    do {
      let engine = try arguments.startEngine(mostWorkers: 1)
      rows += workerRows(try engine.capabilities())
      rows.append(fontRow(Preparer(engine: engine)))
    } catch let problem as Problem {
      rows.append(["missing", "OpenGL", problem.detail])
      canDraw = false
    }
    rows += encoderRows()
    rows.append(workbookRow())
    rows.append(daemonRow(arguments.client))
    Terminal.print(Terminal.table(rows))
    return canDraw ? .done : .failed
  }

  /// What reads the formats that libvips does not.
  private static let readers = [
    "BMP": "gdk-pixbuf's BMP loader", "PDF": "poppler's programs (apt install poppler-utils)",
  ]

  private static func workerRows(_ found: Capabilities) -> [[String]] {
    let formats = found.imageFormats.sorted { $0.key < $1.key }
    var rows = [
      ["ok", "OpenGL", "\(found.renderer), through \(found.backend == "egl" ? "EGL" : "OSMesa")"],
      ["ok", "images", formats.filter(\.value).map(\.key).joined(separator: ", ")],
    ]
    for (name, isThere) in formats where !isThere {
      let remedy = readers[name] ?? "a libvips that is built with it"
      rows.append(["missing", "images", "\(name): install \(remedy)"])
    }
    return rows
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

  private static func encoderRows() -> [[String]] {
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
    let encoders = [
      ("video", "mp4", "libx264"), ("video", "webm", "libvpx-vp9"), ("sound", "mp4", "aac"),
      ("sound", "webm", "libopus"),
    ]
    let rows = encoders.map { topic, format, encoder in
      listed.contains(encoder[...])
        ? ["ok", topic, "\(format), by \(ffmpeg) with \(encoder)"]
        : ["missing", topic, "\(format): \(ffmpeg) lacks \(encoder); install a full ffmpeg"]
    }
    return rows + [clipRow(ffmpeg)]
  }

  private static func clipRow(_ ffmpeg: String) -> [String] {
    guard let ffprobe = Path.program(named: "ffprobe") else {
      return ["missing", "clips", "clips and sounds need ffprobe: apt install ffmpeg"]
    }
    let help = (try? ChildProcess.output(of: ffmpeg, ["-hide_banner", "-h", "long"])) ?? ""
    guard help.firstRange(of: "-fps_mode") != nil else {
      return ["missing", "clips", "\(ffmpeg) lacks the option -fps_mode; install ffmpeg 5.1 or later"]
    }
    return ["ok", "clips", "MP4, MOV, WebM, Matroska, MTS, AVI, MPG, WMV and sounds, by \(ffmpeg) and \(ffprobe)"]
  }
}
