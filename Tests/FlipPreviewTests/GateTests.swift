import Posix
import Testing

@testable import FlipPreview

struct GateTests {
  private let authorizer = PreviewAuthorizer(port: 8123)
  private let own = ["host": "127.0.0.1:8123"]
  private var path: String { String(authorizer.url.dropFirst("http://127.0.0.1:8123".count)) }

  @Test func theRouteFollowsTheToken() {
    #expect(authorizer.route(ofPath: path, headers: own) == "")
    #expect(authorizer.route(ofPath: path + "state", headers: own) == "state")
  }

  @Test func onlyTheWholeTokenOpensIt() {
    let others = [
      "", "/", "/state", String(path.dropLast()), path.dropLast(2) + "/", path.dropLast(2) + "g/", "/" + path,
    ]
    for other in others { #expect(authorizer.route(ofPath: other, headers: own) == nil) }
    #expect(PreviewAuthorizer(port: 8123).route(ofPath: path, headers: own) == nil)
  }

  @Test(arguments: ["localhost:8123", "127.0.0.1", "127.0.0.1:81234", "127.0.0.1:8123.example", ""])
  func anotherHostOrOriginIsRefused(name: String) {
    #expect(authorizer.route(ofPath: path, headers: ["host": name]) == nil)
    #expect(authorizer.route(ofPath: path, headers: own.merging(["origin": "http://" + name]) { $1 }) == nil)
  }

  @Test func theTicketIsGoodOnceAndNotForAnotherUser() {
    let ticket = String(authorizer.ticketURL.dropFirst("http://127.0.0.1:8123".count))
    #expect(authorizer.route(ofPath: ticket, headers: own) == nil)
    #expect(!authorizer.redeemsTicket(path: ticket + "state", headers: own) { Host.userID })
    #expect(!authorizer.redeemsTicket(path: ticket, headers: ["host": "example.test:8123"]) { Host.userID })
    #expect(!authorizer.redeemsTicket(path: ticket, headers: own) { Host.userID + 1 })
    #expect(authorizer.redeemsTicket(path: ticket, headers: own) { Host.userID })
    #expect(!authorizer.redeemsTicket(path: ticket, headers: own) { Host.userID })
  }

  @Test func aBrowserLeavesPort80Out() {
    let authorizer = PreviewAuthorizer(port: 80)
    let path = String(authorizer.url.dropFirst("http://127.0.0.1:80".count))
    #expect(authorizer.route(ofPath: path, headers: ["host": "127.0.0.1", "origin": "http://127.0.0.1"]) == "")
  }
}
