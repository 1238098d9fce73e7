import FlipClient
import FlipScene
import Foundation
import TestSupport
import Testing

/// How many connections to a socket are open, by the kernel's table. One that is not accepted yet counts too.
private func connections(to socket: String) throws -> Int {
  let table = try FileHandle(forReadingFrom: URL(fileURLWithPath: "/proc/net/unix")).readToEnd() ?? Data()
  let listener = 1
  return String(decoding: table, as: UTF8.self).split(separator: "\n").count { $0.hasSuffix(" " + socket) } - listener
}

// A call that blocked the pool, or missed its cancellation, would never end. The limit makes that a failure.
@Suite(.timeLimit(.minutes(5))) struct AsyncClientTests {
  @Test func eachCallAnswersAsTheBlockingOneDoes() async throws {
    try await withDaemon { blocking in
      let client = AsyncClient(socket: blocking.socket)
      let text = Array(fade.encoded().utf8)
      #expect(try await client.check(fade) == blocking.check(fade))
      #expect(try await client.check(text: text) == blocking.check(fade))
      let id = try await client.submit(text: text, idempotencyKey: "k").id
      #expect(try await client.submit(text: text, idempotencyKey: "k").id == id)
      #expect(try await client.wait(for: id).state == .done)
      #expect(try await client.jobs(state: .done).jobs == [client.status(of: id)])
      #expect(try await client.file(3, of: id) == blocking.file(3, of: id))
      #expect(try await client.frame(of: id, time: 0.1, format: .rgba).bytes == blocking.file(3, of: id))
      #expect(try await client.frame(of: fade, time: 0.1, format: .rgba).bytes == blocking.file(3, of: id))
      try await client.delete(id)
      #expect(await #expect(throws: Problem.self) { try await client.status(of: id) }?.code == .notFound)

      #expect(try await client.templates() == blocking.templates())
      let file = try await client.templateFile(stripesName + ".rgba", values: ["rarity": "common"])
      #expect(file.bytes == [0, 0, 255, 255, 0, 0, 255, 255])
      let filled = try await client.wait(for: client.submit(template: stripesName, values: ["rarity": "common"]).id)
      #expect(try await client.file(0, of: filled.id) == file.bytes)
      await #expect(throws: ConnectionError.self) { try await AsyncClient(socket: client.socket + "x").health() }
    }
  }

  @Test func progressRisesAndEndsWithTheFinalStatus() async throws {
    try await withDaemon { blocking in
      let client = AsyncClient(socket: blocking.socket)
      let id = try await client.submit(endless).id
      var seen: [JobStatus] = []
      for try await status in client.progress(of: id) {
        seen.append(status)
        if status.framesDone > seen[0].framesDone { try await client.cancel(id) }
      }
      #expect(seen.count >= 3 && seen.last?.state == .cancelled)
      #expect(seen.dropLast().allSatisfy { !$0.state.hasEnded })
      await #expect(throws: Problem.self) { for try await _ in client.progress(of: "absent") {} }
    }
  }

  @Test func hundredsOfWaitsLeaveOtherTasksRunning() async throws {
    try await withDaemon { blocking in
      let client = AsyncClient(socket: blocking.socket)
      let id = try await client.submit(endless).id
      let count = 300
      let states = try await withThrowingTaskGroup(of: JobStatus.State.self) { group in
        for _ in 0..<count { group.addTask { try await client.wait(for: id).state } }
        try await until { try connections(to: client.socket) >= count }
        try await client.cancel(id)
        return try await group.reduce(into: []) { $0.append($1) }
      }
      #expect(states == Array(repeating: .cancelled, count: count))
    }
  }

  @Test func cancellingNeedsNoAnswerAndLeavesTheJob() async throws {
    try await withDaemonProcess { blocking, daemon in
      let client = AsyncClient(socket: blocking.socket)
      let id = try await client.submit(endless).id
      try await until { try connections(to: client.socket) == 0 }
      kill(daemon, SIGSTOP)
      // The last is stuck in sending, since its body is more than a socket holds.
      let tasks = [
        Task { _ = try await client.wait(for: id) },
        Task { for try await _ in client.progress(of: id) {} },
        Task { _ = try await client.check(text: Array(repeating: UInt8(ascii: " "), count: 8 << 20)) },
      ]
      try await until { try connections(to: client.socket) == tasks.count }
      for task in tasks {
        task.cancel()
        await #expect(throws: CancellationError.self) { try await task.value }
      }
      kill(daemon, SIGCONT)
      try await until { try connections(to: client.socket) == 0 }
      #expect(try await !client.status(of: id).state.hasEnded)
    }
  }

  @Test func aTaskThatIsAlreadyCancelledSubmitsNothing() async throws {
    try await withDaemon { blocking in
      let task = Task {
        withUnsafeCurrentTask { $0?.cancel() }
        return try await AsyncClient(socket: blocking.socket).submit(fade)
      }
      await #expect(throws: CancellationError.self) { try await task.value }
      let page = try blocking.jobs()
      #expect(page.jobs.isEmpty)
    }
  }

  @Test func leavingALoopClosesItsConnection() async throws {
    try await withDaemon { blocking in
      let client = AsyncClient(socket: blocking.socket)
      let id = try await client.submit(endless).id
      for try await _ in client.progress(of: id) { break }
      try await until { try connections(to: client.socket) == 0 }
      #expect(try await !client.status(of: id).state.hasEnded)
    }
  }

  @Test func aDaemonThatDiesIsAnError() async throws {
    try await withDaemonProcess { blocking, daemon in
      let client = AsyncClient(socket: blocking.socket)
      var statuses = try await client.progress(of: client.submit(endless).id).makeAsyncIterator()
      #expect(try await statuses.next() != nil)
      kill(daemon, SIGKILL)
      await #expect(throws: ConnectionError.self) { while try await statuses.next() != nil {} }
    }
  }
}
