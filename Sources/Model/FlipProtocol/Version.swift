/// flipd's version. It must change whenever the messages to workers or the bytes of a frame do, since a mismatched
/// worker and an outdated batch record are recognized by it.
package let flipdVersion = "1.4.0"
