import COpenGL
import Posix

/// A library that gives an OpenGL context on llvmpipe. They are tried in this order.
enum GLBackend: String, CaseIterable {
  case osmesa, egl

  /// Makes a context current on this thread, with the backend of this name or else the first that works.
  static func open(named wanted: String?) throws(RenderError) -> (backend: GLBackend, functions: GLFunctions) {
    // flipd runs one worker on each core, so llvmpipe needs no threads of its own. A GPU would give other bytes.
    Host.setEnvironment("LP_NUM_THREADS", to: "0")
    Host.setEnvironment("GALLIUM_DRIVER", to: "llvmpipe")
    Host.setEnvironment("MESA_NO_ERROR", to: "0")
    placeShaderCache()
    let candidates = allCases.filter { wanted == nil || wanted == $0.rawValue }
    guard !candidates.isEmpty else { throw RenderError(.noContext, "FLIPD_GL must be osmesa or egl") }
    var reasons: [String] = []
    for backend in candidates {
      do {
        return (backend, try backend.open())
      } catch {
        reasons.append("\(backend): \(error)")
      }
    }
    let remedy = "install libosmesa6, or libegl1, libegl-mesa0 and libgl1-mesa-dri"
    throw RenderError(.noContext, "no OpenGL (\(reasons.joined(separator: "; "))); \(remedy)")
  }

  /// Has Mesa keep its compiled shaders in the cache folder that systemd or the container image names.
  private static func placeShaderCache() {
    Host.setEnvironment("MESA_SHADER_CACHE_MAX_SIZE", to: "64M", replacing: false)
    guard let folder = Host.environment("CACHE_DIRECTORY"), Host.environment("MESA_SHADER_CACHE_DIR") == nil else {
      return
    }
    do {
      try Folder.make(folder).checkWritable()
      Host.setEnvironment("MESA_SHADER_CACHE_DIR", to: folder)
    } catch {
      // On a read-only root, Mesa would complain in every worker.
      Host.setEnvironment("MESA_SHADER_CACHE_DISABLE", to: "true")
    }
  }

  private func open() throws(RenderError) -> GLFunctions {
    var failure: UnsafePointer<CChar>?
    let opened =
      switch self {
      case .osmesa: flipd_open_osmesa(&failure)
      case .egl: flipd_open_egl(&failure)
      }
    guard let functions = opened?.pointee else {
      throw RenderError(.noContext, failure.map { String(cString: $0) } ?? "it failed")
    }
    let renderer = functions.string(GL_RENDERER) ?? "an unnamed driver"
    guard renderer.hasPrefix("llvmpipe") else {
      throw RenderError(.noContext, "it draws with \(renderer), and flipd needs llvmpipe")
    }
    return functions
  }
}

extension GLFunctions {
  /// One of the texts with which OpenGL describes itself.
  func string(_ name: Int32) -> String? { GetString(GLenum(name)).map { String(cString: $0) } }
}
