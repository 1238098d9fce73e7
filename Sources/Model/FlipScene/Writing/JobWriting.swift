import FlipJSON

extension Job {
  /// The job as the text of a job file.
  public func encoded() -> String { fileJSON.pretty() + "\n" }

  /// Checks the job as flipd would with its default limits, short of opening its files. The error lists the mistakes.
  public func validate() throws(Problem) { _ = try Job(json, limits: Limits()).plans(limits: Limits()) }

  /// The job as a job file has it, in which `{{` is written `{{{{` so that it starts no placeholder.
  package var fileJSON: JSON { json.withPlaceholdersEscaped }

  /// The job as workers and the journal get it, which fill nothing in. Batch records hold a hash of these bytes, so the
  /// keys keep their order.
  package var json: JSON {
    .object([
      "version": .integer(Self.formatVersion), "size": size.json, "pixelRatio": pixelRatio?.json, "fps": fps?.json,
      "duration": duration?.json, "background": background?.json, "sublayerPerspective": sublayerPerspective?.json,
      "motionBlur": motionBlur?.json, "grid": grid?.json, "layers": list(layers.map(\.json)),
      "audio": audio.count == 1 ? audio[0].json : list(audio.map(\.json)), "files": table(files.mapValues(JSON.string)),
      "output": outputs.count == 1 ? outputs[0].json : nil,
      "outputs": outputs.count > 1 ? .array(outputs.map(\.json)) : nil,
    ])
  }
}

private func list(_ items: [JSON]) -> JSON? { items.isEmpty ? nil : .array(items) }

private func table(_ entries: [String: JSON]) -> JSON? {
  entries.isEmpty ? nil : JSON(.object(entries.sorted { $0.key < $1.key }.map { JSON.Member($0.key, $0.value) }))
}

/// The pairs whose value is not nil.
private func members(_ pairs: KeyValuePairs<String, JSON?>) -> [JSON.Member] { JSON.object(pairs).members ?? [] }

extension Bool {
  func json(unless standard: Bool) -> JSON? { self == standard ? nil : .bool(self) }
}

extension Double {
  var json: JSON { .number(self) }
}

extension SIMD where Scalar == Double {
  var json: JSON { .numbers(indices.map { self[$0] }) }
}

extension RawRepresentable<String> {
  var json: JSON { .string(rawValue) }
}

extension Color {
  /// Hexadecimal where that loses nothing, and otherwise a list of numbers.
  var json: JSON {
    let parts = [red, green, blue, alpha]
    var text = "#"
    for part in alpha == 1 ? parts.dropLast() : parts[...] {
      guard let byte = UInt8(exactly: (part * 255).rounded()), Double(byte) / 255 == part else {
        return .numbers(parts)
      }
      text += (byte < 0x10 ? "0" : "") + String(byte, radix: 16)
    }
    return .string(text)
  }
}

extension Perspective {
  fileprivate var json: JSON {
    switch self {
    case .auto: .string("auto")
    case .flat: .string("none")
    case .distance(let distance): distance.json
    }
  }
}

extension Layer {
  fileprivate var json: JSON {
    var all = members(["id": id.map(JSON.string)])
    all += placement.allMembers
    all += members([
      "anchor": anchor?.json, "perspective": perspective?.json, "transform": transform.map(JSON.numbers),
      "sublayerPerspective": sublayerPerspective?.json, "preserve3D": preserve3D.json(unless: false),
      "clip": clip.json(unless: false), "doubleSided": doubleSided.json(unless: true),
    ])
    all += Self.ownObjectKeys.members(of: self)
    all += members(["blend": blend == .normal ? nil : blend.json, "edgeColor": edgeColor?.json, "mask": mask?.json])
    all += front.allMembers
    all += members(["back": back?.json, "book": book?.json])
    return JSON(.object(all))
  }
}

extension Placement {
  fileprivate var allMembers: [JSON.Member] {
    let plain = Self.keys.members(of: self)
    if percentages.isEmpty { return plain }
    var object = JSON(.object(plain))
    for (key, flags) in Percentages.byKey {
      guard var items = object[key]?.items else { continue }
      for (index, flag) in flags.enumerated() where percentages.contains(flag) {
        if let number = items[index].double { items[index] = .string(JSON.format(number) + "%") }
      }
      object[key] = .array(items)
    }
    return object.members ?? []
  }
}

extension Corners {
  var json: JSON { .array(all.map { .array([$0.x.json, $0.y.json]) }) }
}

extension Corners.Length {
  fileprivate var json: JSON {
    switch self {
    case .points(let points): points.json
    case .percentage(let percentage): .string(JSON.format(percentage) + "%")
    }
  }
}

extension Book {
  fileprivate var json: JSON {
    let standard = Book(pages)
    func number(_ key: KeyPath<Book, Double>) -> JSON? {
      self[keyPath: key] == standard[keyPath: key] ? nil : self[keyPath: key].json
    }
    return .object([
      "pages": pages.json, "range": range.map { .array([.integer($0.lowerBound), .integer($0.upperBound)]) },
      "binding": binding == standard.binding ? nil : binding.json, "cover": cover == standard.cover ? nil : cover.json,
      "turned": turned?.json, "hold": number(\.hold), "duration": number(\.duration),
      "close": close.json(unless: standard.close), "gutter": number(\.gutter),
    ])
  }
}

extension Book.Pages {
  fileprivate var json: JSON {
    switch self {
    case .path(let path): return .string(path)
    case .faces(let faces):
      return .array(
        faces.map(\.json).map { face in
          // A face that has only an image is written as that image's path.
          face.members?.count == 1 ? face["image"] ?? face : face
        })
    }
  }
}

extension Grid {
  var json: JSON {
    .object([
      "columns": columns == Self.allColumns ? .string("all") : .integer(columns), "gap": gap == .zero ? nil : gap.json,
      "padding": padding == .zero ? nil : padding.json,
    ])
  }
}

extension Face {
  fileprivate var json: JSON { JSON(.object(allMembers)) }

  fileprivate var allMembers: [JSON.Member] {
    let rest = members([
      "text": text?.json, "axis": axis?.json, "grid": grid?.json, "layers": list(layers.map(\.json)),
      "animations": list(animations.map(\.json)),
    ])
    return Self.ownKeys.members(of: self) + rest
  }
}

extension Face.View {
  var json: JSON {
    let plain = Self()
    return .object(["center": center == plain.center ? nil : center.json, "zoom": zoom.json(unless: plain.zoom)])
  }
}

extension Values {
  var json: JSON {
    let ofLayer = placement.allMembers + Self.objectKeys.members(of: self)
    return JSON(.object(ofLayer + Self.faceKeys.members(of: self)))
  }
}

extension Animation {
  fileprivate var json: JSON {
    let frames = keyframes.map { .object(["at": $0.at.json, "easing": $0.easing?.json]) + $0.values.json }
    return .object([
      "transition": transition?.json, "start": followsPrevious ? .string(Self.then) : start?.json,
      "delay": delay?.json, "duration": duration?.json, "hold": hold?.json, "easing": easing?.json, "path": path?.json,
      "repeat": repeatCount == 1 ? nil : .integer(repeatCount), "autoreverse": autoreverse.json(unless: false),
      "pullBack": pullBack.map(JSON.bool), "shade": shade?.json, "drag": drag.map { .array($0.samples.map(\.json)) },
      "range": drag?.range.json, "fling": drag?.fling.json(unless: false), "from": from?.json, "to": to?.json,
      "keyframes": list(frames), "face": face?.json,
    ])
  }
}

extension Easing {
  var json: JSON {
    switch self {
    case .bezier(let x1, let y1, let x2, let y2): .numbers([x1, y1, x2, y2])
    case .spring(let spring):
      .object([
        "mass": spring.mass.json, "stiffness": spring.stiffness.json, "damping": spring.damping.json,
        "velocity": spring.velocity.json,
      ])
    default: .string(Self.named.first { $0.value == self }?.name ?? "")
    }
  }
}

extension Transition {
  fileprivate var json: JSON {
    guard case .shader(let path, let uniforms) = self else {
      return .string(Self.named.first { $0.value == self }?.name ?? "")
    }
    let values = uniforms.mapValues { uniform -> JSON in
      switch uniform {
      case .numbers(let numbers): numbers.count == 1 ? numbers[0].json : .numbers(numbers)
      case .image(let path): .string(path)
      }
    }
    return .object(["shader": .string(path), "uniforms": table(values)])
  }
}

extension Output.Matte {
  fileprivate var json: JSON {
    switch self {
    case .color(let color): color.json
    case .transparent: .string("none")
    }
  }
}

extension Output {
  fileprivate var json: JSON {
    if let path, self == Output(path: path) { return .string(path) }
    return .object([
      "path": path.map(JSON.string), "format": format.map { .string($0.name) },
      "frames": frames.map { .array([.integer($0.lowerBound), .integer($0.upperBound)]) },
      "times": times.map(JSON.numbers), "count": count.map(JSON.integer), "pixelRatio": pixelRatio?.json,
      "fps": fps?.json, "columns": columns.map(JSON.integer), "gap": gap.map(JSON.integer),
      "labels": labels.json(unless: false),
      "matte": matte?.json,
      "quality": quality.map(JSON.integer), "lossy": lossy.map(JSON.integer), "effort": effort?.json,
      "maxBytes": maxBytes.map(JSON.integer), "loop": loop.json(unless: true), "plays": plays.map(JSON.integer),
    ])
  }
}
