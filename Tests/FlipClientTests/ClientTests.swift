import FlipClient
import FlipScene
import Testing

@Suite struct ClientTests {
  @Test func aJobsWholeLife() async throws {
    try await withDaemon { client in
      let id = try client.submit(fade, idempotencyKey: "a\r\nb").id
      #expect(try client.submit(fade, idempotencyKey: "a\r\nb").id == id)
      let status = try client.wait(for: id)
      #expect(status.state == .done && status.fileCount == 4)
      #expect(try client.file(0, of: id) == [0, 0, 0, 255, 0, 0, 0, 255])
      #expect(try client.frame(of: id, time: 0.1, format: .rgba).bytes == client.file(3, of: id))
      #expect(try client.frame(of: fade, time: 0).width == 2)
      #expect(try client.jobs(state: .done).jobs == [client.status(of: id)])
      #expect(try client.cancel(id).state == .done)
      try client.delete(id)
      #expect(#expect(throws: Problem.self) { try client.status(of: id) }?.code == .notFound)
    }
  }

  @Test func refusalsAndAbsenceAreTyped() async throws {
    try await withDaemon { client in
      let problem = #expect(throws: Problem.self) { try client.submit(Job(size: [0, 1]), base: "/a b&c") }
      #expect(problem?.code == .invalidJob && problem?.pointer == "/size/0")
      #expect(throws: ConnectionError.self) { try Client(socket: client.socket + "x").health() }
    }
  }

  @Test func aCheckForetellsTheStatus() async throws {
    try await withDaemon { client in
      let forecast = try client.check(fade)
      #expect(try client.jobs().jobs == [])
      let status = try client.wait(for: client.submit(fade).id)
      #expect(forecast.outputs == status.outputs && forecast.bytes == 32)
      let problem = #expect(throws: Problem.self) { try client.check(text: Array("{\n\"size\": [0, 1]}".utf8)) }
      #expect(problem?.code == .invalidJob && problem?.line == 2)
    }
  }

  @Test func templatesAreListedWithTheirParameters() async throws {
    try await withDaemon { client in
      let templates = try client.templates()
      try #require(templates.map(\.name) == [stripesName, "broken"])
      #expect(templates.map(\.error?.code) == [nil, .invalidJob])
      let template = templates[0]
      #expect(template.parameters.map(\.name) == ["rim", "colours", "note & more", "rarity"])
      let rim = template.parameters[0]
      #expect(rim.from == "rarity" && rim.choices == ["rare", "common"])
      #expect(rim.defaultText == "black" && rim.description == "Behind the stripes")
      #expect(template.parameters[1].defaultText == "[]")
    }
  }

  @Test func valuesGiveTheSamePixelsInAQueryAndInABody() async throws {
    try await withDaemon { client in
      let values: [String: Template.Value] = ["colours": ["#00ff00"], "rarity": "rare"]
      let expected: [UInt8] = [0, 255, 0, 255, 255, 0, 0, 255]
      #expect(try client.templateFile(stripesName + ".rgba", values: values).bytes == expected)
      let id = try client.submit(template: stripesName, values: values, idempotencyKey: "k").id
      #expect(try client.submit(template: stripesName, values: values, idempotencyKey: "k").id == id)
      #expect(try client.wait(for: id).state == .done && client.file(0, of: id) == expected)
    }
  }

  @Test func aPictureComesWithItsWarnings() async throws {
    try await withDaemon { client in
      let values: [String: Template.Value] = ["note & more": "é+100% Ж"]
      let file = try client.templateFile(stripesName + ".png", values: values, time: 0.5)
      #expect(file.mediaType == "image/png" && file.warnings.count == 2)
      #expect(try file.warnings == client.submit(template: stripesName, values: values).warnings)
      let job = try Template(parsing: stripes.utf8).job(values: values)
      let frame = try client.frame(of: job, time: 0)
      #expect(try frame.warnings.count == 2 && frame.warnings == client.check(job).warnings)
      #expect(try client.templateFile(stripesName + ".png").warnings.isEmpty)
    }
  }

  @Test func aNameReachesNoOtherRoute() async throws {
    try await withDaemon { client in
      for name in ["", ".", "../health", "a/jobs", stripesName + ".png\0", "absent.png"] {
        #expect(#expect(throws: Problem.self) { try client.templateFile(name) }?.code == .notFound)
        #expect(#expect(throws: Problem.self) { try client.submit(template: name) }?.code == .notFound)
      }
    }
  }
}
