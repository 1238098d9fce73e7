import FlipScene
import Testing

@testable import flipd

@Suite struct CaptionDirectionTests {
  @Test(arguments: [
    "שלום!", "iPhone החדש שלי!", "Samsung Galaxy S24 الجديد.", "wifi בחינם לכל האורחים", "2024\nTel Aviv בלילה",
    "שלום to all of you",
  ])
  func aHebrewOrArabicCaptionRunsRightToLeft(caption: String) {
    #expect(CaptionDirection.text(of: caption) == Text(caption) { $0.direction = .rightToLeft })
  }

  @Test(arguments: ["Hello", "2024", "We said שלום to everyone", "Welcome to תל אביב"])
  func anotherIsLeftAsItIs(caption: String) { #expect(CaptionDirection.text(of: caption) == Text(caption)) }

  @Test func eachLineOfTwoLanguagesRunsItsOwnWay() {
    #expect(CaptionDirection.text(of: "iPhone חדש!\nA new phone!") == Text("\u{200F}iPhone חדש!\nA new phone!"))
  }
}
