/// A large value that is kept apart from its holder, so that a holder which lacks it stays small.
///
/// A job may have a hundred thousand animations, few of which have a `from`, a `to` and a `face` all together.
indirect enum Indirect<Value: Hashable & Sendable>: Hashable, Sendable {
  case stored(Value)

  var value: Value {
    switch self {
    case .stored(let value): value
    }
  }
}
