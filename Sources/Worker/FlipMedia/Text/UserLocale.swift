import CMedia

/// The language that the environment names, which must not reach a frame.
package enum UserLocale {
  /// Fontconfig and Pango pick fonts by these, and librsvg picks an SVG's `systemLanguage` elements.
  private static let variables = [
    "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "FC_LANG", "PANGO_LANGUAGE",
  ]

  /// Takes the language out of this process's environment. The libraries read it once, so this must come first.
  package static func removeFromEnvironment() {
    for name in variables { g_unsetenv(name) }
  }
}
