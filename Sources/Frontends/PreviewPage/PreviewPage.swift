/// The files of this folder, compiled into flipd. Each is named in `Package.swift` too.
package enum PreviewPage {
  private static let scripts = [
    "bars.js": PackageResources.bars_js,
    "dom.js": PackageResources.dom_js,
    "downloads.js": PackageResources.downloads_js,
    "dragging.js": PackageResources.dragging_js,
    "form.js": PackageResources.form_js,
    "gesture.js": PackageResources.gesture_js,
    "inspection.js": PackageResources.inspection_js,
    "main.js": PackageResources.main_js,
    "overlay.js": PackageResources.overlay_js,
    "playback.js": PackageResources.playback_js,
    "player.js": PackageResources.player_js,
    "pointing.js": PackageResources.pointing_js,
    "recording.js": PackageResources.recording_js,
    "remarks.js": PackageResources.remarks_js,
    "selection.js": PackageResources.selection_js,
    "server.js": PackageResources.server_js,
    "stage.js": PackageResources.stage_js,
    "transport.js": PackageResources.transport_js,
  ]

  /// The page itself has the empty name.
  package static func file(named name: String) -> (mediaType: String, bytes: [UInt8])? {
    switch name {
    case "": ("text/html; charset=utf-8", PackageResources.index_html)
    case "page.css": ("text/css; charset=utf-8", PackageResources.page_css)
    case "icon.svg": ("image/svg+xml", PackageResources.icon_svg)
    default: scripts[name].map { ("text/javascript; charset=utf-8", $0) }
    }
  }
}
