import Testing

@testable import FlipPresets

@Suite struct DuplicateSlidesTests {
  private let june = "2024:06:01 10:00:00"
  private let july = "2024:07:09 18:21:40"

  private func kept(_ slides: [Slideshow.Slide], described: Set<String> = []) -> [Slideshow.Slide] {
    DuplicateSlides(among: slides, at: Array(slides.indices), hasSidecar: described.contains).removed(from: slides)
  }

  private func shown(_ slides: Slideshow.Slide..., described: Set<String> = []) -> [String] {
    kept(slides, described: described).map(\.path)
  }

  @Test(arguments: [
    ("IMG_0001.HEIC", "IMG_E0001.JPG"), ("IMG_0001 (1).JPG", "IMG_E0001 (1).JPG"), ("a.jpg", "a-edited.jpg"),
    ("a(1).jpg", "a-edited(1).jpg"), ("a(1).jpg", "a(1)-bearbeitet.jpg"), ("a.jpg", "a-modifie\u{301}.jpg"),
    ("a.jpg", "a-ha editado.jpg"), ("a.HEIC", "a-編集済み.jpg"), ("IMG_1.JPG", "IMG_1-adjusted.JPG"),
    ("a.jpg", "a-EDIT.jpg"), ("IMG_0001.JPG", "IMG_0001~2.JPG"), ("20240601_101530.jpg", "20240601_101530~2.jpg"),
    ("PXL_20240601_080000123.MP.jpg", "PXL_20240601_080000123.MP~2.jpg"),
    ("PXL_20240601_080000123.MP.jpg", "PXL_20240601_080000123~2.jpg"),
    ("PXL_20240601_080000123~2.jpg", "PXL_20240601_080000123~10.jpg"),
    ("PXL_20240601_080000123.PORTRAIT-02.ORIGINAL.jpg", "PXL_20240601_080000123.PORTRAIT-01.COVER.jpg"),
    ("Screenshot_20240601-101530_Some_Long_Names.jpg", "Screenshot_20240601-101530_Some_Long_Names-edi.jpg"),
  ])
  func anEditTakesItsOriginalsPlace(original: String, edit: String) {
    #expect(shown(.photo(original), .photo("other.jpg"), .photo(edit)) == [edit, "other.jpg"])
  }

  @Test(arguments: [
    ("a.jpg", "a(1).jpg"), ("a(1).jpg", "a-edited.jpg"), ("a.jpg", "a.png"), ("a.jpg", "a-e.jpg"),
    ("HOLIDA~1.JPG", "HOLIDA~2.JPG"), ("IMAG0001.jpg", "IMAGE0001.jpg"), ("x/IMG_0001.JPG", "y/IMG_E0001.JPG"),
    ("20240601_101530.jpg", "20240601_101530(0).jpg"), ("scanned_page~2.jpg", "scanned_page~3.jpg"),
    (
      "The view from the top of the old lighthouse at dawn.jpg",
      "The view from the top of the old lighthouse at dawn-b.jpg"
    ),
    ("PXL_20240601_080000123.BURST-01.jpg", "PXL_20240601_080000123.BURST-02.ORIGINAL.jpg"),
  ])
  func otherNamesAreOtherPhotos(first: String, second: String) {
    #expect(shown(.photo(first), .photo(second)) == [first, second])
  }

  @Test func anEditReplacesOnlyItsOwnOriginal() {
    let edit = Slideshow.Slide.photo("IMG_E0001.JPG", at: june)
    #expect(
      shown(.photo("IMG_0001.HEIC", at: june), .photo("IMG_0001.JPG", at: july), edit) == [edit.path, "IMG_0001.JPG"])
    #expect(shown(.photo("a.png"), .photo("a.jpg"), .photo("a-edited.jpg")) == ["a.png", "a-edited.jpg"])
    #expect(shown(.clip("IMG_0001.MOV"), edit) == ["IMG_0001.MOV", edit.path])
    #expect(shown(.clip("IMG_0001.MOV"), .clip("IMG_E0001.MOV")) == ["IMG_E0001.MOV"])
  }

  @Test func aHEICAndItsJPEGAreOnePhoto() {
    #expect(shown(.photo("a.heic", at: june), .photo("a.jpg", at: june)) == ["a.jpg"])
    #expect(shown(.photo("a.heic", at: june), .photo("a.jpg", at: july)).count == 2)
  }

  @Test func anEditHasItsOriginalsCaptionAndName() {
    var original = Slideshow.Slide.photo("IMG_0001.JPG")
    original.caption = "Lunch"
    let slides = kept([original, .photo("IMG_0002.JPG"), .photo("IMG_E0001.JPG")]).sortedByName()
    #expect(slides.map(\.path) == ["IMG_E0001.JPG", "IMG_0002.JPG"])
    #expect(slides.map(\.caption) == ["Lunch", nil])
  }

  @Test(arguments: [
    ("PXL_20240601_080000123.MP.jpg", "PXL_20240601_080000123.MP"),
    ("PXL_20240601_080000123.MP(1).jpg", "PXL_20240601_080000123(1).MP"),
    ("PXL_20240601_080000123.MP~2.jpg", "PXL_20240601_080000123.MP~2"),
    ("PXL_20240601_080000123.MP.jpg", "PXL_20240601_080000123.mp4"),
    ("MVIMG_20190215_193501.jpg", "MVIMG_20190215_193501.MP4"),
  ])
  func aMotionPhotoIsKnownByItsName(photo: String, clip: String) {
    #expect(shown(.photo(photo), .clip(clip)) == [photo])
    #expect(shown(.clip(clip)) == [clip])
  }

  @Test func aLivePhotoIsKnownByItsIdentifier() {
    let live = [AppleTag.identifier: "A"]
    #expect(shown(.photo("a.heic"), .clip("a_HEVC.MOV", live)) == ["a.heic"])
    #expect(shown(.photo("a.heic", identifier: "A"), .clip("renamed.mov", live)) == ["a.heic"])
    #expect(shown(.photo("a.heic", identifier: "B"), .clip("a.mov", live)).count == 2)
    #expect(shown(.photo("a.jpg", at: june), .clip("a.mov", live.merging([AppleTag.date: july]) { $1 })).count == 2)
    let both = shown(
      .photo("IMG_0001.HEIC"), .clip("IMG_0001.MOV", live), .photo("IMG_E0001.HEIC"), .clip("IMG_E0001.MOV"))
    #expect(both == ["IMG_E0001.HEIC"])
  }

  @Test func aConvertedLivePhotoIsKnownByWhatIsLeft() {
    let export = ["creation_time": "2024-07-15T09:00:00Z"]
    let live = Slideshow.Slide.photo("IMG_0001.JPG", at: june, identifier: "A")
    #expect(shown(live, .clip("IMG_0001.MP4", export)) == [live.path])
    #expect(shown(live, .clip("IMG_0001.MOV", [AppleTag.date: july])).count == 2)
    #expect(shown(live, .clip("IMG_0001.MP4", seconds: 20)).count == 2)
    #expect(shown(.photo("beach.jpg", identifier: "A"), .clip("beach.mp4", export)).count == 2)
    #expect(shown(.photo("a.jpg"), .clip("a.mov", seconds: 20, [AppleTag.identifier: "A"])).count == 2)
    #expect(shown(.photo("IMG_0001.HEIC"), .clip("img_0001.mp4")) == ["IMG_0001.HEIC"])
    #expect(shown(.photo("IMG_0001.HEIC"), .clip("IMG_0001.MP4", export)).count == 2)
    #expect(shown(.photo("beach.heic"), .clip("beach.mp4")).count == 2)
  }

  @Test func aNameAloneMakesNoClipPartOfAPhoto() {
    let photo = Slideshow.Slide.photo("a.jpg", at: june)
    let then = ["creation_time": "2024-06-01T07:00:02Z"]
    #expect(shown(photo, .clip("a.mp4")).count == 2)
    #expect(shown(photo, .clip("a.mp4", ["creation_time": "2024-06-01T07:04:00Z"])).count == 2)
    #expect(shown(photo, .clip("a.mp4", seconds: 20, then)).count == 2)
    #expect(shown(photo, .clip("a.mp4"), described: ["a.jpg", "a.mp4"]).count == 2)
    #expect(shown(photo, .clip("a.mp4", then)) == ["a.jpg"])
    #expect(shown(photo, .clip("a.mp4"), described: ["a.jpg"]) == ["a.jpg"])
    #expect(shown(.photo("a.jpg", hasMotion: true), .clip("a.mp4")) == ["a.jpg"])
  }
}
