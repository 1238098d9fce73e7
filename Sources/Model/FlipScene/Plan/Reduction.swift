import FlipJSON

/// The settings with which an output is made, when those that it asks for would pass its `maxBytes`.
package struct Reduction: Codable, Equatable, Sendable {
  package var quality: Int
  package var lossy: Int?
  package var frameCount: Int
  /// The frame's longer side, in pixels.
  package var side: Int
  /// The sound's bit rate, in kilobits a second.
  package var kilobits: Int?

  /// The plan's own settings, with nothing lowered.
  package init(_ plan: RenderPlan) {
    quality = plan.quality
    lossy = plan.lossy
    frameCount = plan.frames.count
    side = max(plan.width, plan.height)
    kilobits = plan.sound?.kilobits
  }
}

extension RenderPlan {
  /// The plan with these settings. None of them can raise what it asks for.
  package func reduced(to reduction: Reduction) -> RenderPlan {
    var plan = self
    plan.quality = min(reduction.quality, quality)
    plan.lossy = reduction.lossy
    if let own = sound?.kilobits { plan.sound?.kilobits = min(reduction.kilobits ?? own, own) }
    if reduction.frameCount < frames.count {
      plan.frames.thin(to: reduction.frameCount)
      // A status shows this rate, so it has two decimals.
      plan.fps = (plan.frames.rate * 100).rounded() / 100
    }
    let side = max(width, height)
    if (1..<side).contains(reduction.side) {
      // Sides round down, since a last row that the canvas covers only in part would show as a line.
      plan.scale = scale * Double(reduction.side) / Double(side)
      plan.width = max(width * reduction.side / side, 1)
      plan.height = max(height * reduction.side / side, 1)
    }
    return plan
  }

  /// What differs in a plan that was reduced from this one, as in "quality 40 and 320×240 pixels".
  package func changes(to reduced: RenderPlan) -> String {
    var changes: [String] = []
    if let reducedLossy = reduced.lossy, reducedLossy != lossy { changes.append("lossy \(reducedLossy)") }
    if reduced.quality != quality { changes.append("quality \(reduced.quality)") }
    if reduced.frames.count != frames.count { changes.append("\(JSON.format(reduced.fps)) frames a second") }
    if reduced.scale != scale { changes.append("\(reduced.width)×\(reduced.height) pixels") }
    if let kilobits = reduced.sound?.kilobits, kilobits != sound?.kilobits {
      changes.append("sound at \(kilobits) kbit/s")
    }
    return changes.isEmpty ? "its own settings" : changes.listed(with: "and")
  }
}
