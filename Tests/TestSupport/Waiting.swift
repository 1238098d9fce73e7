import Glibc

/// What a wait throws when it gives up, with its place in the test.
package struct ConditionNeverHeld: Error {
  let file: String
  let line: Int
}

/// Long enough for a machine that is busy with other tests.
private let patience = Duration.seconds(120)

/// Polls until the condition holds. For state in a `Monitor`, use its own `wait`.
package func blockUntil(file: String = #fileID, line: Int = #line, _ condition: () throws -> Bool) throws {
  let end = ContinuousClock.now + patience
  while try !condition() {
    guard .now < end else { throw ConditionNeverHeld(file: file, line: line) }
    usleep(1000)
  }
}

/// The same for a task, which must not block its thread.
package func until(file: String = #fileID, line: Int = #line, _ condition: () async throws -> Bool) async throws {
  let end = ContinuousClock.now + patience
  while try await !condition() {
    guard .now < end else { throw ConditionNeverHeld(file: file, line: line) }
    try await Task.sleep(for: .milliseconds(20))
  }
}
