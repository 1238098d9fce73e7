import FlipPixels

/// All that has to be done to paint one frame, as plain data. The executor runs it, and decides nothing.
///
/// Keeping decisions apart from OpenGL lets tests check them without pixels, and `print(plan)` shows them. A plan is
/// made and run on the worker's drawing thread, and is dropped after its frame.
package struct FramePlan {
  package enum Step {
    case draw(Pass)
    case readBack(Readback)

    /// What it draws into, or reads back.
    var target: TargetID {
      switch self {
      case .draw(let pass): pass.target
      case .readBack(let readback): readback.target
      }
    }

    /// Whether it draws into a target or reads it.
    func uses(_ id: TargetID) -> Bool {
      guard case .draw(let pass) = self else { return target == id }
      return target == id || pass.inputs.contains { if case .target(id) = $0.texture { true } else { false } }
    }
  }

  /// What the passes draw into. A `TargetID` is a place in this list.
  package internal(set) var targets: [RenderTarget] = []
  /// In the order in which they are to be done.
  package internal(set) var steps: [Step] = []
  /// Parts of the frame that are copied straight from a picture, and that no step writes.
  package internal(set) var directCopies: [DirectCopy] = []
  /// The part of the frame outside which nothing differs from the frame before.
  package internal(set) var changed = PixelRect.empty
  /// The last few blurs that have been painted, which the next instants of a motion blur may show again.
  var recentBlurs: [(effect: FlatBlur, isResampled: Bool, result: GaussianBlur)] = []

  package subscript(id: TargetID) -> RenderTarget { targets[id.index] }

  package var passes: [Pass] { steps.compactMap { if case .draw(let pass) = $0 { pass } else { nil } } }

  /// The textures that the passes read from pictures, each once, in the order of their first use.
  package var textures: [PictureTexture] {
    var seen: Set<PictureTexture> = []
    return passes.flatMap(\.inputs).compactMap { input in
      guard case .picture(let texture) = input.texture, seen.insert(texture).inserted else { return nil }
      return texture
    }
  }

  /// For each target, the last step that uses it.
  package var lastUses: [Int?] {
    var lastUses = [Int?](repeating: nil, count: targets.count)
    for (index, step) in steps.enumerated() {
      lastUses[step.target.index] = index
      guard case .draw(let pass) = step else { continue }
      for input in pass.inputs {
        if case .target(let id) = input.texture { lastUses[id.index] = index }
      }
    }
    return lastUses
  }

  /// Adds a target, which holds nothing until a pass draws into it.
  mutating func add(_ target: RenderTarget) -> TargetID {
    targets.append(target)
    return TargetID(index: targets.count - 1)
  }

  /// Adds a pass at the end, or else at `place`, unless it has nothing to draw.
  mutating func add(_ pass: Pass, at place: Int? = nil) {
    if !pass.rectangles.isEmpty { steps.insert(.draw(pass), at: place ?? steps.count) }
  }

  /// Adds a readback, unless it has nothing to read.
  mutating func add(_ readback: Readback) {
    if !readback.runs.isEmpty { steps.append(.readBack(readback)) }
  }
}

/// Copies pixels from a picture straight into the frame, with no texture and no pass.
package struct DirectCopy {
  package let picture: any Picture
  /// Parts of the frame.
  package let runs: [PixelRect]
  /// Added to a pixel of the frame, it gives that pixel's place in the picture's level 0.
  package let shift: SIMD2<Int>
}

/// Brings finished pixels from a target into the frame.
package struct Readback {
  package let target: TargetID
  /// Parts of the frame, each at most a tile tall; or else all of a `PaintedPicture`.
  package let runs: [PixelRect]
  /// Whether the target has the frame's columns as its rows.
  package var isTransposed = false
}
