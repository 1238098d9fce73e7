import FlipJSON

extension Video {
  var json: JSON {
    let plain = Video(path: path)
    if self == plain { return .string(path) }
    return .object([
      "path": .string(path), "start": start.json(unless: plain.start), "trim": trim?.json,
      "rate": rate.json(unless: plain.rate), "loop": loop.json(unless: plain.loop),
      "volume": volume.json(unless: plain.volume),
    ])
  }
}

extension Audio {
  var json: JSON {
    let plain = Audio(path: path)
    if self == plain { return .string(path) }
    return .object([
      "path": .string(path), "start": followsPrevious ? .string(Animation.then) : start.json(unless: plain.start),
      "trim": trim?.json, "loop": loop.json(unless: plain.loop), "volume": volume.json(unless: plain.volume),
      "fadeIn": fadeIn.json(unless: plain.fadeIn), "fadeOut": fadeOut.json(unless: plain.fadeOut),
      "duck": duck.json(unless: plain.duck),
    ])
  }
}

extension Double {
  func json(unless standard: Double) -> JSON? { self == standard ? nil : json }
}

extension ClosedRange<Double> {
  fileprivate var json: JSON { .numbers([lowerBound, upperBound]) }
}
