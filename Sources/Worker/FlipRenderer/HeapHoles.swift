import FlipPlanner
import Posix

/// Textures of ever other sizes leave holes in the heap when they go, which would add up over a long job.
struct HeapHoles {
  private var freedBytes = 0

  /// Gives the heap's free pages back to the system, once enough has been freed to be worth their faults.
  mutating func add(_ bytes: Int) {
    freedBytes += bytes
    guard freedBytes > Tuning.droppedBytesPerTrim else { return }
    freedBytes = 0
    Host.trimHeap()
  }
}
