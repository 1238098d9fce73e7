/// The pulse of a show's music.
package struct Beat {
  /// A time that is past a beat by less than this share of the period is so only by rounding.
  private static let slack = 1e-6

  private let period: Double
  /// When one of the beats falls.
  private let offset: Double

  package init(perMinute: Double, offset: Double) {
    period = 60 / perMinute
    self.offset = offset
  }

  func nearest(to time: Double) -> Double { offset + ((time - offset) / period).rounded() * period }

  func first(from time: Double) -> Double { offset + ((time - offset) / period - Self.slack).rounded(.up) * period }
}
