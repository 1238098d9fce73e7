import FlipEngine
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Has the workers look at the files of a show.
struct SlideSurvey: Sendable {
  /// What became of a listing's entries, each in their order.
  struct Findings {
    var slides: [Slideshow.Slide] = []
    var broken: [(path: String, problem: Problem)] = []
    var others: [String] = []
  }

  private static let silence = Problem(.internalError, "a worker gave no answer about a file")

  let engine: Engine
  var wantsSubjects = false
  /// The paths of the pictures in which to look for faces.
  var searched: Set<String> = []

  /// Throws only when there is no worker to ask.
  func examine(_ entries: [SlideListing.Entry]) throws -> Findings {
    var findings = Findings()
    for (entry, answer) in zip(entries, answers(about: entries)) {
      switch try answer.get() {
      case .usable(let facts):
        findings.slides.append(Slideshow.Slide(path: entry.path, facts: facts, isNamed: entry.isNamed))
      case .unknown where !entry.isExpected: findings.others.append(entry.path)
      case .unknown(let problem), .damaged(let problem):
        findings.broken.append((entry.path, Self.explain(problem, of: entry.path)))
      }
    }
    return findings
  }

  /// Throws when a song cannot be played.
  func music(of paths: [String]) throws -> Music {
    let songs = try paths.map { path in
      guard let media = try info(of: path, as: .audio).media else { throw Self.silence }
      return Music.Song(path: path, seconds: media.seconds)
    }
    return Music(songs: songs)
  }

  /// Throws when the file is not of that kind.
  func info(of path: String, as kind: Asset.Kind) throws -> AssetInfo {
    var probe = Probe(isThorough: false, limits: engine.limits)
    probe.items = [Probe.Item(kind: kind, location: Self.location(of: path))]
    let finding = try engine.probe(probe).findings.first
    if case .unusable(let problem) = finding { throw Self.explain(problem, of: path) }
    guard case .usable(let info) = finding else { throw Self.silence }
    return info
  }

  /// Each file has a probe of its own, so that all workers share them, and one that kills a worker is known by name.
  private func answers(about entries: [SlideListing.Entry]) -> [Result<SlideFinding, Problem>] {
    let unanswered = [Result<SlideFinding, Problem>](repeating: .failure(Self.silence), count: entries.count)
    let state = Monitor((next: 0, answers: unanswered))
    let threads = (0..<min(engine.workers, entries.count)).map { _ in
      Thread {
        while true {
          let index = state.withLock { state in exchange(&state.next, with: state.next + 1) }
          guard index < entries.count else { return }
          let answer = answer(about: entries[index])
          state.withLock { state in
            state.answers[index] = answer
            if case .failure = answer { state.next = entries.count }
          }
        }
      }
    }
    for thread in threads { thread.join() }
    return state.value.answers
  }

  private func answer(about entry: SlideListing.Entry) -> Result<SlideFinding, Problem> {
    var question = SlideProbe(location: Self.location(of: entry.path))
    question.isNamedAsClip = entry.isNamedAsClip
    question.wantsSubject = wantsSubjects
    question.wantsFaces = searched.contains(entry.path)
    var probe = Probe(isThorough: true, limits: engine.limits)
    probe.slide = question
    do {
      guard let finding = try engine.probe(probe).slide else { return .failure(Self.silence) }
      return .success(finding)
    } catch {
      guard error.code == .badInput || error.code == .limitExceeded else { return .failure(error) }
      return .success(.damaged(Problem(error.code, "cannot be read: \(error.detail)")))
    }
  }

  private static func location(of path: String) -> Location { .file(Path.resolve(path), .anywhere) }

  /// Puts the file's name before what is wrong with it. Why it does not open is better told here than by a worker.
  private static func explain(_ problem: Problem, of path: String) -> Problem {
    var cause: any Error = problem
    do { _ = try PathRules.anywhere.openFile(path) } catch { cause = error }
    let named = Problem(cause, reading: Asset(.image, path), at: location(of: path), pointer: "")
    return Problem(named.code, named.detail)
  }
}
