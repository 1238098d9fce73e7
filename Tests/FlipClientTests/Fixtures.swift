import FlipClient
import FlipScene
import Foundation
import TestSupport

/// Four frames of two pixels.
let fade = Job(size: [2, 1]) { job in
  job.layers = [
    Layer { layer in
      layer.background = .black
      layer.animations = [
        Animation {
          $0.duration = 0.1
          $0.to = Values { $0.background = .white }
        }
      ]
    }
  ]
  job.output = Output { $0.format = .rgba }
}

/// A job that runs for much longer than any test, and writes little.
let endless = Job(size: [1280, 720]) { job in
  job.layers = [
    Layer { layer in
      layer.background = .black
      layer.animations = [
        Animation {
          $0.duration = 3000
          $0.to = Values { $0.background = .white }
        }
      ]
    }
  ]
  job.output = Output { $0.format = .gif }
}

/// A template that the daemon offers. Its name, and one of its values', need escaping in a URL.
let stripesName = "50% stripes?"
let stripes = """
  {
    "parameters": {
      "rim": {"from": "rarity", "map": {"rare": "red", "common": "blue"}, "default": "black",
              "description": "Behind the stripes"},
      "colours": {"default": []},
      "note & more": {"default": ""}
    },
    "size": [2, 1], "background": "{{rim}}", "output": {"format": "rgba"},
    "layers": [
      {"each": "{{colours}}", "frame": ["{{_index}}", 0, 1, 1], "background": "{{_item}}"},
      {"if": "{{note & more}}", "text": {"string": "{{note & more}}", "shrink": false}},
      {"if": "{{note & more}}", "text": {"string": "{{note & more}}!", "shrink": false}}
    ]
  }
  """

/// Runs a real daemon with a socket, a state and templates of its own.
func withDaemon(_ body: (Client) async throws -> Void) async throws {
  try await withDaemonProcess { client, _ in try await body(client) }
}

/// The same, for a test that signals the daemon's process.
func withDaemonProcess(_ body: (Client, pid_t) async throws -> Void) async throws {
  let scratch = FileManager.default.temporaryDirectory.appendingPathComponent("flipd-\(UUID())")
  let templates = scratch.appendingPathComponent("templates")
  try FileManager.default.createDirectory(at: templates, withIntermediateDirectories: true)
  try Data(stripes.utf8).write(to: URL(fileURLWithPath: "\(templates.path)/\(stripesName).json"))
  try Data("{".utf8).write(to: templates.appendingPathComponent("broken.json"))
  let client = AsyncClient(socket: scratch.path + "/s")
  let daemon = Process()
  daemon.executableURL = URL(fileURLWithPath: CommandLine.arguments[0]).deletingLastPathComponent()
    .appendingPathComponent("flipd")
  daemon.arguments = ["serve", "--workers", "1", "--socket", client.socket]
  daemon.arguments? += ["--state", scratch.path + "/state", "--templates", templates.path]
  daemon.standardError = FileHandle.nullDevice
  let (exit, hasExited) = AsyncStream.makeStream(of: Void.self)
  daemon.terminationHandler = { _ in hasExited.finish() }
  try daemon.run()
  var failure: (any Error)?
  do {
    try await until { (try? await client.health()) != nil || !daemon.isRunning }
    try await body(Client(socket: client.socket), daemon.processIdentifier)
  } catch {
    failure = error
  }
  if daemon.isRunning { kill(daemon.processIdentifier, SIGKILL) }
  for await _ in exit {}
  try? FileManager.default.removeItem(at: scratch)
  if let failure { throw failure }
}
