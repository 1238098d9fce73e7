import FlipJSON
import Testing

@testable import FlipPresets

@Suite struct DateTests {
  private func expect(
    _ slide: Slideshow.Slide, sidecar: String? = nil, at text: String?, place: SourceLocation = #_sourceLocation
  ) {
    let found = TimeTaken(of: slide, sidecar: sidecar.flatMap(TimeTaken.init(text:))?.instant)
    let wanted = text.flatMap(TimeTaken.init(text:))
    #expect((text == nil) == (wanted == nil), sourceLocation: place)
    #expect(found?.clock == wanted?.clock && found?.zone == wanted?.zone, "\(found as Any)", sourceLocation: place)
  }

  @Test func timesAreReadWithTheirFractionsAndZones() {
    #expect(TimeTaken(text: "2001:09:09 03:46:40.25 +02:00")?.instant == 1e9 + 0.25)
    #expect(TimeTaken(text: "2001-09-08T22:16:40-0330")?.instant == 1e9)
    #expect(TimeTaken(text: "2001-09-09T01:46:40.000000Z") == TimeTaken(clock: 1e9, zone: .universal))
    #expect(TimeTaken(text: "2001:09:09 01:46:40.    :  ") == TimeTaken(clock: 1e9, zone: .unknown))
    for text in ["0000:00:00 00:00:00", "2001:02:30 10:00:00", "2001", ""] { #expect(TimeTaken(text: text) == nil) }
  }

  @Test(
    arguments: [
      ("IMG-20240601-WA0003.jpg", "2024-06-01 12:00:00"), ("VID_20240601_101530123.mp4", "2024-06-01 10:15:30"),
      ("WhatsApp Image 2024-06-01 at 10.15.30 (1).jpeg", "2024-06-01 10:15:30"),
      ("WhatsApp Bild 2024-06-01 um 10.15.30_ab12.jpg", "2024-06-01 10:15:30"),
      ("Screenshot 2024-06-01 at 1.15.30\u{202F}PM.png", "2024-06-01 13:15:30"),
      ("Captura de pantalla 2024-06-01 a la(s) 1.15.30\u{A0}p.\u{A0}m..png", "2024-06-01 13:15:30"),
      ("스크린샷 2024-06-01 오후 1.15.30.png", "2024-06-01 13:15:30"), ("截屏2024-06-01 上午9.15.30.png", "2024-06-01 09:15:30"),
      ("pxl_20240601_101530123.jpg", "2024-06-01 10:15:30Z"),
      ("WhatsApp Image 2024-06-01 at 12.15.30 AM.jpeg", "2024-06-01 00:15:30"),
      ("Screenshot_2024-06-01-10-15-30-232_app.jpg", "2024-06-01 10:15:30"),
      ("signal-2024-06-01-101530.jpg", "2024-06-01 10:15:30"), ("1965-07-04 picnic.tif", "1965-07-04 12:00:00"),
      ("PXL_20240601_101530123.jpg", "2024-06-01 10:15:30Z"), ("FB_IMG_1000000000123.jpg", "2001-09-09 01:46:40Z"),
      ("IMG_2024.jpg", nil), ("20241301.jpg", nil), ("9920240601.jpg", nil), ("2024060199.jpg", nil),
    ] as [(String, String?)])
  func aNameMayHoldTheDate(name: String, time: String?) { expect(.photo(name), at: time) }

  @Test func aFirsthandTimeGoesBeforeANameAndThatBeforeAnExport() {
    let export = ["creation_time": "2024-07-15T09:00:00Z"]
    expect(.photo("20240101_101010.jpg", at: "2024:06:01 11:00:00"), at: "2024-06-01 11:00:00")
    expect(
      .clip("a.mov", export.merging([AppleTag.date: "2024-06-01T11:00:00+0700"]) { $1 }),
      at: "2024-06-01 11:00:00+07:00")
    expect(.clip("VID_20240601_110000.mp4", export), at: "2024-06-01 11:00:00")
    expect(.clip("VID-20240601-WA0001.mp4", export), at: "2024-06-01 12:00:00")
    expect(.clip("VID-20240715-WA0001.mp4", export), at: "2024-07-15 09:00:00Z")
    expect(.clip("2024-07-01 trip.mp4", export), at: "2024-07-15 09:00:00Z")
    expect(.clip("a.mp4", ["creation_time": "1970-01-01T00:00:00Z"]), at: nil)
  }

  @Test func anAndroidClipGivesItsZone() {
    let header = ["creation_time": "2024-06-01T08:05:00Z"]
    expect(.clip("20240601_110000.mp4", seconds: 299, header), at: "2024-06-01 11:00:00+03:00")
    expect(
      .clip("a.mp4", header.merging(["com.samsung.android.utc_offset": "-0100"]) { $1 }),
      at: "2024-06-01 07:05:00-01:00")
  }

  @Test(arguments: [
    (["0:handler_name": "\u{B}GoPro AVC  "], ""), (["firmware": "HD7.01.01.90.00", "0:timecode": "00:00:00:00"], ""),
    (["firmware": "H23.01.02.20.00", "0:timecode": "10:59:10:05"], ""),
    (["firmware": "H23.01.02.20.00", "0:timecode": "13:00:00:05"], "Z"), (["0:handler_name": "VideoHandler"], "Z"),
  ])
  func aGoProWritesLocalTime(tags: [String: String], zone: String) {
    expect(
      .clip("a.mp4", tags.merging(["creation_time": "2024-06-01T11:00:00Z"]) { $1 }), at: "2024-06-01 11:00:00" + zone)
  }

  @Test func aSidecarCorrectsATimeOrGivesItsZone() {
    let photo = Slideshow.Slide.photo("a.jpg", at: "2024:06:01 11:00:00")
    expect(photo, sidecar: "2024-06-01 09:00:00Z", at: "2024-06-01 11:00:00+02:00")
    expect(photo, sidecar: "1965-07-04 09:00:00Z", at: "1965-07-04 09:00:00Z")
  }

  private func sidecar(_ title: String, _ instant: Int) -> JSON {
    .object(["title": .string(title), "photoTakenTime": .object(["timestamp": .string("\(instant)")])])
  }

  @Test func eachFileFindsItsOwnSidecar() {
    let long = "Screenshot_20220207_102421_com.snapchat.android"
    let sidecars = Sidecars([
      "a.jpg.json": sidecar("a.jpg", 1), "a.jpg(1).json": sidecar("a.jpg", 2),
      "b.JPG.supplemental-metadata.json": sidecar("b.JPG", 3), "b.JPG.suppl(1).json": sidecar("b.JPG", 4),
      "c(1).jpg.json": sidecar("c(1).jpg", 5), "d.json": sidecar("d.jpg", 6),
      "\(long.prefix(46)).json": sidecar("\(long)_1.jpg", 7), "\(long.prefix(46))(1).json": sidecar("\(long)_2.jpg", 8),
      "e.jpg.json": .array([]), "f.json": sidecar("f", 9), "g_\(long.prefix(44)).json": sidecar("g'\(long).jpg", 10),
    ])
    let wanted: [String: Double?] = [
      "a.jpg": 1, "a-edited.jpg": 1, "a(1).jpg": 2, "a-edited(1).jpg": 2, "a(2).jpg": nil, "a.mp4": nil, "b.jpg": 3,
      "b(1).JPG": 4, "c(1).jpg": 5, "d.jpg": 6, "d.mp4": nil, "\(long).jpg": 7, "\(long)_1.jpg": 7, "\(long)_2.jpg": 8,
      "\(long)_3.jpg": nil, "e.jpg": nil, "f.jpg": 9, "g_\(long.prefix(45)).jpg": 10,
    ]
    for (name, instant) in wanted { #expect(sidecars.instant(of: name) == instant, "\(name)") }
  }
}
