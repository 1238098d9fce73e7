import CService
import FlipProtocol

/// The parts of a `multipart/form-data` body, which libmicrohttpd's post processor reads.
final class Form {
  struct Part {
    let name: String
    var bytes: [UInt8] = []
  }

  private static let mediaType = "multipart/form-data"
  private static let mostParts = 10_000
  /// It bounds a line of a part's head. The library moves the whole buffer for each line, so a larger one is slower.
  private static let bufferBytes = 4096

  private(set) var parts: [Part] = []
  private var complaint: String?

  /// Whether a body is a form. JSON is taken under any type, so under this one too.
  static func holds(_ body: [UInt8], ofType type: String?) -> Bool {
    type?.lowercased().hasPrefix(mediaType) == true && body.first != UInt8(ascii: "{")
  }

  /// Reads the whole body of the request that a connection is on.
  init(_ body: [UInt8], on connection: OpaquePointer) throws(Problem) {
    let take: MHD_PostDataIterator = { context, _, name, _, _, _, data, offset, size in
      guard let context else { return FLIPD_HTTP_NO }
      let form = Unmanaged<Form>.fromOpaque(context).takeUnretainedValue()
      if offset == 0 { form.beginPart(named: name.map { String(cString: $0) }) }
      guard form.complaint == nil else { return FLIPD_HTTP_NO }
      form.parts[form.parts.count - 1].bytes += UnsafeRawBufferPointer(start: data, count: size)
      return FLIPD_HTTP_YES
    }
    let context = Unmanaged.passUnretained(self).toOpaque()
    guard let reader = MHD_create_post_processor(connection, Self.bufferBytes, take, context) else {
      throw Problem(.badRequest, "the Content-Type of a form needs a boundary, as in \(Self.mediaType); boundary=xyz")
    }
    // The library refuses even an empty line after the last boundary.
    let length = body.lastIndex { $0 > UInt8(ascii: " ") }.map { $0 + 1 } ?? 0
    let progress = body.withUnsafeBytes { MHD_post_process(reader, $0.bindMemory(to: CChar.self).baseAddress, length) }
    let ending = MHD_destroy_post_processor(reader)
    if let complaint { throw Problem(.badRequest, complaint) }
    guard progress == FLIPD_HTTP_YES, ending == FLIPD_HTTP_YES else {
      throw Problem(.badRequest, "the form is malformed or cut off; it has to end with its closing boundary")
    }
    guard !parts.isEmpty else {
      throw Problem(.badRequest, "the form has no parts; end its Content-Type with the boundary that its body uses")
    }
  }

  private func beginPart(named name: String?) {
    guard let name, !name.isEmpty else {
      complaint = "part \(parts.count + 1) of the form has no name in quotes; give it one, as in name=\"job\""
      return
    }
    if parts.count == Self.mostParts { complaint = "a form has at most \(Self.mostParts) parts" }
    parts.append(Part(name: name))
  }
}
