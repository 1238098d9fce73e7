import FlipScene
import Testing

@testable import FlipPresets

@Suite struct CaptionDirectionTests {
  @Test(arguments: [
    "שלום!", "iPhone החדש שלי!", "Samsung Galaxy S24 الجديد.", "wifi בחינם לכל האורחים", "2024\nTel Aviv בלילה",
    "שלום to all of you", "iPhone חדש", "Toyota חדשה", "iPhone 15 Pro Max החדש",
  ])
  func aHebrewOrArabicCaptionRunsRightToLeft(caption: String) {
    #expect(CaptionDirection.text(of: caption) == Text(caption) { $0.direction = .rightToLeft })
  }

  @Test(arguments: [
    "Hello", "2024", "We said שלום to everyone", "Welcome to תל אביב", "Happy Birthday דני", "HAPPY BIRTHDAY דני",
    "Happy Birthday דני כהן", "Happy 30th Birthday محمد",
  ])
  func anotherIsLeftAsItIs(caption: String) { #expect(CaptionDirection.text(of: caption) == Text(caption)) }

  @Test func eachLineOfTwoLanguagesRunsItsOwnWay() {
    #expect(CaptionDirection.text(of: "iPhone חדש!\nA new phone!") == Text("\u{200F}iPhone חדש!\nA new phone!"))
  }
}
