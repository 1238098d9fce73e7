import FlipJSON

extension Field {
  func view() -> Face.View? {
    guard json.members != nil else { return expected("an object, as in {\"center\": [0.5, 0.5], \"zoom\": 2}") }
    guard isObject(of: Keys.view) else { return nil }
    var view = Face.View()
    view.center = self["center"]?.pair { $0.shareOfImage() } ?? view.center
    view.zoom = self["zoom"]?.number(in: Face.View.zooms) ?? view.zoom
    return view
  }

  /// Pixels and percentages are the likely slips, and would silently give a view of the far corner.
  private func shareOfImage() -> Double? {
    guard let share = json.double, (0...1).contains(share) else { return expected("from 0 to 1 of the image's size") }
    return share
  }

  /// Refuses `focus` in a face that has a view, since both say where the image sits.
  func checkView() {
    func refuseFocus(in object: Field) {
      object["focus"]?.report("\"focus\" cannot stand beside \"view\"", remedy: "give the view a \"center\" instead")
    }
    refuseFocus(in: self)
    forEachAnimatedValues(refuseFocus)
  }
}
