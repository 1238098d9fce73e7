/// What spreadsheets show in place of a value that they could not compute.
enum CellErrors {
  /// They are listed, since a pattern would also take a hashtag such as `#WIN!`.
  private static let byLanguage = [
    "en": "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #FIELD! #BLOCKED! #CONNECT! #BUSY! "
      + "#UNKNOWN! #EXTERNAL! #PYTHON! #GETTING_DATA #ERROR!",
    "de": "#NV #WERT! #BEZUG! #ZAHL! #ÜBERLAUF! #KALK!",
    "fr": "#VALEUR! #NOM? #NOMBRE! #NUL! #EPARS! #PROPAGATION!",
    "es": "#N/D #¡DIV/0! #¡VALOR! #¡REF! #¿NOMBRE? #¡NUM! #¡NULO! #¡DESBORDAMIENTO!",
    "pt": "#VALOR! #NOME? #NÚM! #NULO! #DESPEJAR!",
    "it": "#VALORE! #RIF! #NULLO! #ESPANSIONE!",
    "nl": "#N/B #DEEL/0! #DELING.DOOR.0! #WAARDE! #VERW! #NAAM? #GETAL! #LEEG! #OVERLOOP!",
    "sv": "#SAKNAS! #DIVISION/0! #VÄRDEFEL! #REFERENS! #NAMN? #OGILTIGT! #SKÄRNING!",
    "da": "#I/T #VÆRDI! #REFERENCE! #NAVN? #NUMMER!",
    "nb": "#VERDI!",
    "fi": "#PUUTTUU! #JAKO/0! #ARVO! #VIITTAUS! #NIMI? #LUKU! #TYHJÄ!",
    "pl": "#N/D! #DZIEL/0! #ARG! #ADR! #NAZWA? #LICZBA! #ZERO!",
    "cs": "#NENÍ_K_DISPOZICI #DĚLENÍ_NULOU! #HODNOTA! #ODKAZ! #NÁZEV? #ČÍSLO!",
    "hu": "#HIÁNYZIK #ZÉRÓOSZTÓ! #ÉRTÉK! #HIV! #NÉV? #SZÁM! #NULLA!",
    "tr": "#YOK #SAYI/0! #BÖL/0! #DEĞER! #BAŞV! #AD? #SAYI! #BOŞ!",
    "ru": "#Н/Д #ДЕЛ/0! #ЗНАЧ! #ССЫЛКА! #ИМЯ? #ЧИСЛО! #ПУСТО! #ПЕРЕНОС!",
    "el": "#Δ/Υ #ΔΙΑΙΡ./0! #ΤΙΜΗ! #ΑΝΑΦ! #ΟΝΟΜΑ? #ΑΡΙΘ! #ΚΕΝΟ!",
  ]
  private static let words = Set(byLanguage.values.flatMap { $0.split(separator: " ") })
  /// LibreOffice numbers its other errors, as in `Err:502`.
  private static let numberedStart = "Err:"
  private static let numbers = 500...599
  /// Excel writes a row of these for a date that it cannot show. A few may be meant.
  private static let leastHashes = 8

  static func contains(_ text: String) -> Bool {
    if text.hasPrefix(numberedStart) { return Int(text.dropFirst(numberedStart.count)).map(numbers.contains) == true }
    guard text.hasPrefix("#") else { return false }
    return words.contains(text[...]) || (text.utf8.count >= leastHashes && text.allSatisfy { $0 == "#" })
  }
}
