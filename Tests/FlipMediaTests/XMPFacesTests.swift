import Testing

@testable import FlipMedia

@Suite struct XMPFacesTests {
  private func faces(_ body: String, size: SIMD2<Double> = [400, 200]) -> [SIMD4<Double>] {
    let xmp = #"<x xmlns:r="r" xmlns:m="m" xmlns:a="a">\#(body)</x>"# + "\0\0"
    let found = XMPFaces(Array(xmp.utf8)).faces(inPictureOf: size, turnedBy: .upright)
    return found.map { SIMD4(lowHalf: $0.origin, highHalf: $0.size) }
  }

  private static let area = #"<m:Area a:x="0.5" a:y="0.25" a:w="0.25" a:h="0.5" a:unit="normalized"/>"#

  @Test(arguments: [
    #"<r:li><r:Description m:Type="Face">\#(area)</r:Description></r:li><r:li m:Type="Focus">\#(area)</r:li>"#,
    "<r:li><m:Area><a:y>0.25</a:y><a:w> 0.25 </a:w><a:x>0.5</a:x><a:h>0.5</a:h></m:Area><m:Type>Face</m:Type></r:li>",
    #"<r:li><m:Extensions><r:li a:x="9"/></m:Extensions>\#(area)<m:Type>Face</m:Type></r:li>"#,
    #"<r:li m:Rectangle="0.375, 0, 0.25, 0.5"/>"#,
  ])
  func everyWayOfWritingAFaceIsRead(body: String) { #expect(faces(body) == [[0.375, 0, 0.25, 0.5]]) }

  @Test func marksOfOtherPixelsAndNonsenseAreLeftAlone() {
    let marked = #"<m:AppliedToDimensions a:w="4000" a:h="2000"/><r:li m:Type="Face">\#(Self.area)</r:li>"#
    #expect(faces(marked).count == 1 && faces(marked, size: [200, 400]).isEmpty)
    #expect(faces(#"<r:li m:Rectangle="nan, 0, 1, 1"/><r:li m:Rectangle="5, 5, 1, 1"/>"#).isEmpty)
    #expect(faces("<r:li>").isEmpty)
  }
}
