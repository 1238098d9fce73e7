/// Values at the edges of what flipd takes, and just past them.
enum Extremes {
  /// The ends of what a job may hold. They do harm together, in products and quotients.
  static let ends: [Double] = [1e9, 1e9, 1e-9, -1e9, 0, 1]

  /// Other numbers that some key may hold.
  static let allowed: [Double] = [
    -1, 2, 3, 0.5, 0.25, 1e-5, 0.001, 1e-300, 30, 90, 100, 180, 1000, 16_383, 16_384, 65_536, 1e5, 1e6, 999_999_999,
  ]

  /// Numbers that no key may hold. A job that is built in Swift can have any of them.
  static let forbidden: [Double] = [.nan, .infinity, -.infinity, 0x1p31, 0x1p53, 0x1p63, -0x1p63, 1e300]

  static let integers = [0, 1, 2, -1, 1_000_000_000, 1 << 31, 1 << 32, 1 << 53, .max - 1, .max, .min]

  /// Numbers as people and programs spell them.
  static let numerals =
    integers.map(String.init) + [
      "4294967295", "9223372036854775808", "0.5", "0.01", "1000", "1e9", "1e-9", "1e15", "1e308", "1e999", "5e-324",
      "-0", "nan", "inf", "0x1p63", "1,5", "1.234,5", "1 234", "50%", ".", "1e", "\u{663}", "",
    ]

  /// Characters that mean something to one of the parsers.
  static let marks = [
    "\"", "\"\"", "\\", "\\u", "\\ud800", "\\udc00", "{", "}", "[", "]", "{{", "}}", ",", ";", "|", ":", "=", "-", "/*",
    "*/", "//", "\n", "\r", "\t", " ", "\0", "%", "%d", "\u{a0}", "\u{301}", "\u{feff}", "é", "sep=", "null",
  ]

  static let colors = [
    "red", "#0008", "#14532d", "transparent", "none", "rgb(1e9 -1 50% / 0.5)", "hsl(-1e300turn, 50%, 50%)",
  ]

  static let paths = [
    "a.png", "b.jpg", "a.ttf", "a.glsl", "data:,", "%d.png", "%020d.rgba", "%d/a.ppm", "a.ppm", "a.gif", "a.webp",
    "a.mp4", "a.webm", "%d.gif", "../a%%.jpeg", "a.pdf",
  ]
}
