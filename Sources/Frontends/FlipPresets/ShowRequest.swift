import FlipTables

/// What `flip` or `pan` is asked for, before any file is read.
package struct ShowRequest: Sendable {
  /// The values of `--sort`.
  package enum Order: String, CaseIterable { case name, date }

  /// The values of `--focus`.
  package enum Focus: String, CaseIterable { case auto, center }

  /// The files and folders to show.
  let operands: [String]
  /// The show's settings. `ShowLoader` adds its slides.
  package var show = Slideshow()
  package var order: Order?
  package var focus = Focus.auto
  /// The path of the table of captions.
  package var captions: String?
  package var captionOptions = Tables.Options()
  /// Whether a file that cannot be read is left out, and does not stop the show.
  package var skipsBroken = false
  /// The songs, and folders of them.
  package var audio: [String] = []
  /// Whether the slides move, as those of `pan` do.
  package var pans = false
  /// Whether the show lasts as long as its sound.
  package var followsAudio = false
  /// The file that `-o` names, unless that is standard output or has a number in it.
  package var outputFile: String?

  package init(operands: [String]) { self.operands = operands }

  /// Where a job that is only printed writes when there is no `-o`.
  package var standardPath: String { audio.isEmpty ? "out.gif" : "out.mp4" }
}
