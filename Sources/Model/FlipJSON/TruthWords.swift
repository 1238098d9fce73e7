/// The words for true and false that Excel and LibreOffice write, in the language of whoever saves a table.
package enum TruthWords {
  private static let forTrue: Set<String> = [
    "TRUE", "WAHR", "VRAI", "VERDADERO", "VERDADEIRO", "VERO", "WAAR", "SANT", "SAND", "SANN", "TOSI", "PRAWDA",
    "PRAVDA", "IGAZ", "DOĞRU", "CERT", "ADEVĂRAT", "TÕENE", "ИСТИНА", "ІСТИНА", "ΑΛΗΘΕΣ", "ΑΛΗΘΗΣ",
  ]
  private static let forFalse: Set<String> = [
    "FALSE", "FALSCH", "FAUX", "FALSO", "ONWAAR", "FALSKT", "FALSK", "USANN", "EPÄTOSI", "FAŁSZ", "NEPRAVDA", "HAMIS",
    "YANLIŞ", "FALS", "VÄÄR", "ЛОЖЬ", "ХИБНІСТЬ", "ΨΕΥΔΕΣ", "ΨΕΥΔΗΣ",
  ]
  /// No word has more bytes.
  private static let longest = 32

  /// What a word means, in any letter case. Nil for any other text.
  package static func meaning(of word: String) -> Bool? {
    guard word.utf8.count <= longest else { return nil }
    let capitals = word.uppercased()
    if forTrue.contains(capitals) { return true }
    return forFalse.contains(capitals) ? false : nil
  }
}
