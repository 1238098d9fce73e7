import Posix

/// A bar with the speed and the time left. It shows only on a terminal.
final class ProgressBar: Sendable {
  private struct State {
    /// The first sighting, from which the speed is measured.
    var first: (done: Int, time: Double)?
    var lastDrawn = 0.0
  }

  private static let isShown = Descriptor.standardError.isTerminal && Host.environment("TERM") != "dumb"
  /// Clears the bar's line, so that a message can take its place.
  static let erase = isShown ? "\r\u{1b}[K" : ""

  private static let secondsBetweenDrawings = 0.1
  /// These keep the speed and the time left finite.
  private static let shortestMeasurement = 1e-3
  private static let longestWait = 1e8
  /// In characters.
  private static let usualColumns = 80
  private static let columnsForText = 56
  private static let widths = 5...30

  private let unit: String
  private let state = Monitor(State())

  init(unit: String = "frames") { self.unit = unit }

  func show(_ done: Int, of total: Int) {
    guard Self.isShown else { return }
    state.withLock { state in
      let now = Host.now
      let first = state.first ?? (done, now)
      state.first = first
      guard now - state.lastDrawn >= Self.secondsBetweenDrawings else { return }
      state.lastDrawn = now
      var text = "\(Self.erase)[\(Self.bar(done, of: total))] \(done)/\(total) \(unit)"
      if done > first.done {
        let speed = Double(done - first.done) / max(now - first.time, Self.shortestMeasurement)
        text += ", \(Terminal.fixed(speed, digits: speed < 10 ? 1 : 0)) \(unit)/s"
        text += ", \(Self.minutesAndSeconds(Double(total - done) / speed)) left"
      }
      try? Descriptor.standardError.write(text)
    }
  }

  func finish() { try? Descriptor.standardError.write(Self.erase) }

  private static func bar(_ done: Int, of total: Int) -> String {
    let columns = Descriptor.standardError.terminalColumns
    let room = (columns > 0 ? columns : usualColumns) - columnsForText
    let width = min(max(room, widths.lowerBound), widths.upperBound)
    let filled = min(width * done / max(total, 1), width)
    return String(repeating: "#", count: filled) + String(repeating: ".", count: width - filled)
  }

  private static func minutesAndSeconds(_ time: Double) -> String {
    let (minutes, seconds) = Int(min(time, longestWait).rounded(.up)).quotientAndRemainder(dividingBy: 60)
    return "\(minutes):\(seconds < 10 ? "0" : "")\(seconds)"
  }
}
