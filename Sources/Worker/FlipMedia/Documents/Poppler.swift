import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Runs one of poppler's programs on a PDF.
///
/// The program gets the file as an open descriptor, and so knows neither its name nor its folder. It dies with the thread
/// that starts it, so a worker that is killed leaves none behind. The watchdog would stop a slow or greedy one along
/// with its worker. This stops it a little sooner, while it can still say which page was to blame.
enum Poppler {
  enum Program: String, CaseIterable { case pdfinfo, pdftoppm }

  /// The shares of the limits `frameSeconds` and `workerMemory` that one run may take.
  private static let shares = (ofTime: 0.8, ofMemory: 0.6)
  private static let secondsBetweenLooks = 0.02
  private static let mostComplaintBytes = 4096

  static var isInstalled: Bool { Program.allCases.allSatisfy { Path.program(named: $0.rawValue) != nil } }

  static let noPages = Problem(.badInput, "is a PDF with no pages")
  static let notInstalled = Problem(
    .badInput, "is a PDF, which needs the programs pdfinfo and pdftoppm",
    remedy: "install them (apt install poppler-utils)")

  /// Returns a file of what the program printed. `task` goes on from the PDF's name, as in "has a page 3 that".
  static func run(_ program: Program, _ options: [String], on file: AssetFile, limits: Limits, task: String) throws
    -> Descriptor
  {
    guard let path = Path.program(named: program.rawValue) else { throw notInstalled }
    let output = try Descriptor.memoryFile()
    let errors = try Descriptor.memoryFile()
    let (process, ending) = try start(
      path, options + ["/proc/self/fd/0"], descriptors: [file.descriptor, output, errors])
    defer {
      process.kill()
      _ = process.wait()
    }
    let deadline = Host.now + shares.ofTime * limits[.frameSeconds]
    while !Descriptor.waitForInput([ending], seconds: secondsBetweenLooks)[0] {
      if Host.now > deadline {
        throw Problem(.limitExceeded, limits.complaint("\(task) takes poppler too long", past: .frameSeconds))
      }
      if Double(process.privateMemory) > shares.ofMemory * limits[.workerMemory] {
        throw Problem(.limitExceeded, limits.complaint("\(task) takes poppler too much memory", past: .workerMemory))
      }
    }
    let exit = process.wait()
    guard exit == .status(0) else { throw try failure(exit, errors: errors, task: task) }
    return output
  }

  /// The pipe's other end is the program's alone, so it closes when the program ends.
  private static func start(_ path: String, _ arguments: [String], descriptors: [Descriptor]) throws
    -> (ChildProcess, ending: Descriptor)
  {
    let (reading, writing) = try Descriptor.pipe()
    return (try ChildProcess(path, arguments, descriptors: descriptors + [writing]), reading)
  }

  private static func failure(_ exit: ChildProcess.Exit, errors: Descriptor, task: String) throws -> Problem {
    let complaints = String(decoding: try errors.read(upTo: mostComplaintBytes, at: 0), as: UTF8.self)
    if complaints.firstRange(of: "Incorrect password") != nil {
      return Problem(.badInput, "is a PDF that needs a password", remedy: "save a copy without one")
    }
    // A later page is asked for only once it is known to be there.
    if complaints.firstRange(of: "Wrong page range") != nil { return noPages }
    guard case .status = exit else {
      return Problem(
        .badInput, "\(task) ends poppler with \(exit)", remedy: "see whether memory ran out, or save it again")
    }
    let reason = complaints.split(separator: "\n").last.map { Suggestion.quote(String($0)) }
    return ImageFormat.pdf.damage("poppler says \(reason ?? "nothing, and ends with \(exit)")")
  }
}
