/// A clip that a face plays. A string literal gives one that has only a path.
public struct Video: Hashable, Sendable, ExpressibleByStringLiteral {
  /// A path, a name in the job's `files`, or a `data:` URI.
  public var path: String
  /// When it begins to play, in seconds on the face's clock. Until then it shows its first frame.
  public var start = 0.0
  /// The part to play, in the clip's own seconds. All of it by default.
  public var trim: ClosedRange<Double>?
  /// 2 plays it twice as fast.
  public var rate = 1.0
  /// Whether it starts again at its end. Otherwise it holds its last frame.
  public var loop = false
  /// Of its own sound, in a video output. 1 is as it was recorded.
  public var volume = 0.0

  /// A clip that plays once from the start, with no sound.
  public init(path: String) { self.path = path }

  /// The same as `init(path:)`.
  public init(stringLiteral path: String) { self.path = path }
}

/// A sound that is mixed into a video output. A string literal gives one that has only a path.
public struct Audio: Hashable, Sendable, ExpressibleByStringLiteral {
  /// A path, a name in the job's `files`, or a `data:` URI.
  public var path: String
  /// When it begins, in seconds on the job's clock.
  public var start = 0.0
  /// `"start": "then"`, in place of `start`: it begins when the sound before it in the list ends, or at 0 as the first.
  public var followsPrevious = false
  /// The part to play, in the sound's own seconds. All of it by default.
  public var trim: ClosedRange<Double>?
  /// Whether it starts again at its end.
  public var loop = false
  /// 1 is as it was recorded.
  public var volume = 1.0
  /// The seconds in which it rises from silence.
  public var fadeIn = 0.0
  /// The seconds in which it falls to silence, before its own end or the job's, whichever comes first.
  public var fadeOut = 0.0
  /// From 0 to 1: the share of its volume that is left while a clip is heard.
  public var duck = 1.0

  /// A sound that plays once from the start.
  public init(path: String) { self.path = path }

  /// The same as `init(path:)`.
  public init(stringLiteral path: String) { self.path = path }
}
