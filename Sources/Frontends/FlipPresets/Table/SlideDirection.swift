import FlipJSON
import FlipProtocol
import FlipScene
import Posix

/// What a row of the table says of how its slide moves and plays.
struct SlideDirection: Equatable {
  private static let rates = 0.01...100
  private static let endOfAnyClip = 1e9
  private static let longestTrim = 100
  private static let secondsAMinute = 60.0

  /// Empty for a slide that stands still. Nil leaves the move to `pan`.
  var stops: [Stop]?
  /// The one that leads to the slide.
  var transition: Transition?
  var trim: ClosedRange<Double>?
  var rate: Double?
  /// The row, if it says any of this.
  var origin: Diagnostic.Origin?

  /// As in `2-8`, `1:05 to 1:20`, `5-` or `[2, 8]`.
  static func trim(in cell: Cell) throws(Problem) -> ClosedRange<Double> {
    let text = String(cell.text.prefix(longestTrim).filter { !"[]".contains($0) }).trimmed.lowercased()
    var ends = text.split(separator: /\.\.|to|[-–—>]/, omittingEmptySubsequences: false)
    if ends.count == 1 { ends = text.split(separator: /[,;]?\s+/) }
    if ends.count == 1 { ends = text.split(separator: /[,;]/) }
    let times = zip(ends, [0, endOfAnyClip]).compactMap { end, open in
      end.allSatisfy(\.isWhitespace) ? open : seconds(String(end).trimmed)
    }
    guard text.contains(where: \.isNumber), ends.count == 2, times.count == 2, times[0] < times[1],
      times[1] <= endOfAnyClip
    else {
      throw Problem(
        .badInput, "the trim should be two times in order, not \(Suggestion.quote(cell.text.trimmed))",
        remedy: "write it as in 2s-8s or 1:05-1:20, which no spreadsheet takes for a date")
    }
    return times[0]...times[1]
  }

  private static func seconds(_ text: String) -> Double? {
    let places = text.replacing(",", with: ".").split(separator: ":", omittingEmptySubsequences: false)
    if places.count == 1 { return Quantity.read(String(places[0]), units: Quantity.time) }
    let numbers = places.compactMap { Quantity.read(String($0), units: [:]) }
    return numbers.count == places.count ? numbers.reduce(0) { $0 * secondsAMinute + $1 } : nil
  }

  /// As in `0.5` or `2x`.
  static func rate(in cell: Cell) throws(Problem) -> Double {
    let text = cell.text.trimmed
    let withUnit = Quantity.read(text.replacing(",", with: ".").replacing("×", with: "x"), units: ["x": 1])
    let rate = cell.number ?? (cell.ambiguityNote == nil ? withUnit : nil)
    if let rate, rates.contains(rate) { return rate }
    throw Problem(
      .badInput, "the rate should be from 0.01 to 100, not \(Suggestion.quote(text))",
      remedy: cell.ambiguityNote ?? "0.5 plays a clip at half its speed")
  }
}

extension Transition {
  /// A name in any case, or the path of a shader.
  package init(typed name: String) throws(Problem) {
    if let known = Transition.named.first(where: { $0.name.lowercased() == name.lowercased() }) {
      self = known.value
    } else if name.lowercased().hasSuffix(".glsl") || Path.exists(name) {
      self = .shader(name)
    } else {
      let advice = Suggestion.advice(for: name, among: Transition.named.map(\.name))
      throw Problem(.badUsage, "unknown transition \(Suggestion.quote(name))\(advice)")
    }
  }
}

extension Slideshow.Slide {
  /// Holds its row against its file. Returns what to warn of, and throws for a trim that leaves nothing.
  func checkDirection(pans: Bool) throws -> [Diagnostic] {
    guard let origin = direction.origin else { return [] }
    if let seconds = clip?.seconds, let start = direction.trim?.lowerBound, start >= seconds {
      let times = "the trim starts at \(Schedule.spell(start)), but \(quotedPath) lasts \(Schedule.spell(seconds))"
      throw Problem(Diagnostic(.badInput, times, remedy: "start it sooner", origin: origin))
    }
    var messages: [String] = []
    if clip == nil, direction.trim != nil || direction.rate != nil {
      messages.append("\(quotedPath) is no clip, so a trim or a rate does nothing")
    }
    if !pans, direction.stops?.isEmpty == false {
      messages.append("only pan has views, so these are passed over")
    } else if facts.faces.allSatisfy(\.isDoubtful), direction.stops?.contains(where: { $0.place == .faces }) == true {
      messages.append("no face was found in \(quotedPath), so that stop is a guess; give it as X% Y%")
    }
    return messages.map { Diagnostic(.inputNotFullyUsed, $0, origin: origin).asWarning }
  }
}
