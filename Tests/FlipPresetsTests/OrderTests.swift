import Testing

@testable import FlipPresets

@Suite struct OrderTests {
  @Test(arguments: [
    ["1.jpg", "2.jpg", "10.jpg", "a.jpg", "B.jpg", "c.jpg"],
    ["IMG_9.JPG", "img_010.jpg", "IMG_11.jpg"],
    ["a.png", "a (2).jpg", "a (10).jpg", "a-2.jpg"],
    ["day 2 shot 9.jpg", "day 2 shot 10.jpg", "day 10 shot 1.jpg"],
    ["9.jpg", "99999999999999999999998.jpg", "99999999999999999999999.jpg", "100000000000000000000000.jpg"],
    ["写真２.jpg", "写真１０.jpg"],
    ["Ärger.jpg", "Bad.jpg", "e\u{301}cole.jpg", "Église.jpg", "Etna.jpg", "Łódź.jpg", "Øl.jpg", "Zoo.jpg"],
    ["01.jpg", "1.JPG", "1.jpg"],
    ["day2/9.jpg", "day10/1.jpg"],
  ])
  func namesAreInNaturalOrder(names: [String]) {
    #expect(Array(names.reversed()).sortedNaturally { $0 } == names)
    #expect(names.sortedNaturally { $0 } == names)
  }

  private let hour = 3600.0

  private func order(_ times: [String: TimeTaken?]) -> [String] {
    var slides = times.map { Slideshow.Slide($0.key, taken: $0.value) }
    slides.fillInZones { _ in 0 }
    return slides.sortedByDate { _ in 9 * hour }.map(\.path)
  }

  @Test func datesAreInstantsWhateverTheirZones() {
    let times: [String: TimeTaken?] = [
      "tokyo": TimeTaken(clock: 17 * hour, zone: .recorded(9 * hour)), "file": nil,
      "clip": TimeTaken(clock: 10 * hour, zone: .universal),
      "lima": TimeTaken(clock: 6 * hour, zone: .recorded(-5 * hour)),
    ]
    #expect(order(times) == ["tokyo", "file", "clip", "lima"])
  }

  @Test func aCameraWithNoZoneTakesThatOfTheOthers() {
    let camera = TimeTaken(clock: 12 * hour, zone: .unknown)
    let phone = [11.0, 13].map { TimeTaken(clock: $0 * hour, zone: .recorded(9 * hour)) }
    #expect(order(["camera": camera, "early": phone[0], "late": phone[1]]) == ["early", "camera", "late"])
    #expect(order(["camera": camera, "file": nil]) == ["file", "camera"])
  }

  @Test func onAJourneyTheNearestZoneCounts() {
    var slides = [
      (10, .recorded(hour)), (11, .recorded(hour)), (90, .recorded(9 * hour)), (99, .unknown), (80, .unknown),
      (5, .unknown),
    ]
    .map { (clock: Double, zone: TimeTaken.Zone) in Slideshow.Slide(taken: TimeTaken(clock: clock * hour, zone: zone)) }
    slides.fillInZones()
    #expect(slides.suffix(3).map(\.taken?.zone) == [.recorded(9 * hour), .recorded(9 * hour), .recorded(hour)])
  }

  @Test func oneInstantGoesByName() {
    #expect(order(["10.jpg": nil, "9.jpg": nil]) == ["9.jpg", "10.jpg"])
  }
}
