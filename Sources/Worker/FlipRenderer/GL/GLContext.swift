import COpenGL
import FlipPixels
import FlipPlanner

/// One OpenGL context, and the state of it that draws share.
///
/// It belongs to the thread that made it, and so do all its textures, framebuffers and programs, which must be released
/// there too. llvmpipe is told to start no threads, so queued draws are rasterized on that same thread, in `finish()`
/// or when pixels are read.
final class GLContext {
  /// The two inputs of `rectangle.vert`.
  private struct Vertex {
    let pixelAndPlace: SIMD4<Float>
    let stepAndDepth: SIMD4<Float>

    init(x: Int, y: Int, place: SIMD3<Float>, tapStep: SIMD2<Float>) {
      pixelAndPlace = SIMD4(Float(x), Float(y), place.x, place.y)
      stepAndDepth = SIMD4(tapStep.x, tapStep.y, place.z, 0)
    }
  }

  /// Mesa splits a longer draw at an odd triangle, after which it no longer sees rectangles.
  private static let rectanglesPerDraw = 600

  let gl: GLFunctions
  let backend: String
  private let linearSampler: GLuint
  private let nearestSampler: GLuint
  private var blend = Blend.replace
  /// How many textures have been bound since llvmpipe's queue was last emptied.
  private var queuedTextures = 0
  /// Reused by every draw.
  private var vertices: [Vertex] = []

  /// `backend` is `osmesa`, `egl`, or nil for the first that works.
  init(backend wanted: String?) throws {
    let opened = try GLBackend.open(named: wanted)
    gl = opened.functions
    backend = opened.backend.rawValue
    linearSampler = Self.makeSampler(filter: GL_LINEAR, with: gl)
    nearestSampler = Self.makeSampler(filter: GL_NEAREST, with: gl)
    var vertexArray: GLuint = 0
    gl.GenVertexArrays(1, &vertexArray)
    gl.BindVertexArray(vertexArray)
    var vertexBuffer: GLuint = 0
    gl.GenBuffers(1, &vertexBuffer)
    gl.BindBuffer(GLenum(GL_ARRAY_BUFFER), vertexBuffer)
    for (input, offset) in [0, MemoryLayout<SIMD4<Float>>.stride].enumerated() {
      gl.VertexAttribPointer(
        GLuint(input), GLint(SIMD4<Float>.scalarCount), GLenum(GL_FLOAT), GLboolean(GL_FALSE),
        GLsizei(MemoryLayout<Vertex>.stride), UnsafeRawPointer(bitPattern: offset))
      gl.EnableVertexAttribArray(GLuint(input))
    }
    gl.Disable(GLenum(GL_DITHER))
  }

  private static func makeSampler(filter: Int32, with gl: GLFunctions) -> GLuint {
    var sampler: GLuint = 0
    gl.GenSamplers(1, &sampler)
    for key in [GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER] { gl.SamplerParameteri(sampler, GLenum(key), filter) }
    for key in [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T] { gl.SamplerParameteri(sampler, GLenum(key), GL_CLAMP_TO_EDGE) }
    return sampler
  }

  var description: String { [GL_RENDERER, GL_VERSION].compactMap(gl.string).joined(separator: ", ") }

  /// Sends drawing to `framebuffer`, whose top left is the screen's pixel `corner`.
  func bindTarget(_ framebuffer: Framebuffer, corner: SIMD2<Int>) {
    gl.BindFramebuffer(GLenum(GL_FRAMEBUFFER), framebuffer.name)
    // `rectangle.vert` counts on this size.
    let side = GLsizei(Llvmpipe.longestSide)
    gl.Viewport(GLint(-corner.x), GLint(-corner.y), side, side)
  }

  func bind(_ texture: Texture, unit: Int, isNearest: Bool) {
    queuedTextures += 1
    // All other calls count on the first unit being the active one.
    if unit != 0 { gl.ActiveTexture(GLenum(Int(GL_TEXTURE0) + unit)) }
    gl.BindTexture(GLenum(GL_TEXTURE_2D), texture.name)
    gl.BindSampler(GLuint(unit), isNearest ? nearestSampler : linearSampler)
    if unit != 0 { gl.ActiveTexture(GLenum(GL_TEXTURE0)) }
  }

  /// Queues rectangles for the current program and framebuffer.
  func draw(_ rectangles: ArraySlice<Rectangle>, blend: Blend) {
    use(blend)
    for first in stride(from: 0, to: rectangles.count, by: Self.rectanglesPerDraw) {
      vertices.removeAll(keepingCapacity: true)
      for rectangle in rectangles.dropFirst(first).prefix(Self.rectanglesPerDraw) { appendVertices(of: rectangle) }
      vertices.withUnsafeBytes {
        gl.BufferData(GLenum(GL_ARRAY_BUFFER), $0.count, $0.baseAddress, GLenum(GL_STREAM_DRAW))
      }
      gl.DrawArrays(GLenum(GL_TRIANGLES), 0, GLsizei(vertices.count))
    }
    if queuedTextures > Tuning.mostQueuedTextures { finish() }
  }

  /// Two triangles, in the order in which llvmpipe knows them for a rectangle.
  private func appendVertices(of rectangle: Rectangle) {
    func vertex(_ x: Int, _ y: Int, _ place: SIMD3<Float>) -> Vertex {
      Vertex(x: x, y: y, place: place, tapStep: rectangle.tapStep)
    }
    let area = rectangle.area
    let topRight = vertex(area.right, area.top, rectangle.atTopRight)
    let bottomLeft = vertex(area.left, area.bottom, rectangle.atBottomLeft)
    vertices.append(vertex(area.left, area.top, rectangle.atTopLeft))
    vertices.append(topRight)
    vertices.append(bottomLeft)
    vertices.append(bottomLeft)
    vertices.append(topRight)
    vertices.append(vertex(area.right, area.bottom, rectangle.atBottomRight))
  }

  private func use(_ wanted: Blend) {
    guard wanted != blend else { return }
    blend = wanted
    if blend == .replace { gl.Disable(GLenum(GL_BLEND)) } else { gl.Enable(GLenum(GL_BLEND)) }
    let ofShader =
      switch blend.sourceFactor {
      case .weight: blend.weight == .one ? GL_ONE : GL_CONSTANT_COLOR
      case .targetAlpha: GL_DST_ALPHA
      case .oneMinusTargetAlpha: GL_ONE_MINUS_DST_ALPHA
      case .targetColor: GL_DST_COLOR
      case .oneMinusTargetColor: GL_ONE_MINUS_DST_COLOR
      }
    let ofTarget =
      switch blend.targetFactor {
      case .zero: GL_ZERO
      case .one: GL_ONE
      case .oneMinusAlpha: GL_ONE_MINUS_SRC_ALPHA
      case .oneMinusWeight: GL_ONE_MINUS_CONSTANT_ALPHA
      case .oneMinusColor: GL_ONE_MINUS_SRC_COLOR
      case .alpha: GL_SRC_ALPHA
      }
    gl.BlendEquation(GLenum(blend.isSubtracted ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD))
    gl.BlendFunc(GLenum(ofShader), GLenum(ofTarget))
    let weight = SIMD4<Float>(blend.weight)
    gl.BlendColor(weight.x, weight.y, weight.z, weight.w)
  }

  /// Reads part of the current framebuffer into the start of `bitmap`.
  func read(_ area: PixelRect, into bitmap: Bitmap) {
    precondition(Bitmap.byteCount(of: area.size) <= bitmap.byteCount)
    gl.ReadPixels(
      GLint(area.left), GLint(area.top), GLsizei(area.width), GLsizei(area.height), GLenum(GL_BGRA),
      GLenum(GL_UNSIGNED_BYTE), bitmap.storage)
  }

  /// Rasterizes all that is queued.
  func finish() {
    gl.Finish()
    queuedTextures = 0
  }

  /// Throws when a call since the last check has failed. OpenGL skips such a call, which leaves wrong pixels.
  func checkErrors() throws(RenderError) {
    // Mesa keeps only the first error, so one call clears it.
    let code = gl.GetError()
    guard code != GL_NO_ERROR else { return }
    if code == GL_OUT_OF_MEMORY {
      throw RenderError(.outOfMemory, "OpenGL ran out of memory; use a smaller frame or smaller images")
    }
    let names = [
      GL_INVALID_ENUM: "GL_INVALID_ENUM", GL_INVALID_VALUE: "GL_INVALID_VALUE",
      GL_INVALID_OPERATION: "GL_INVALID_OPERATION",
      GL_INVALID_FRAMEBUFFER_OPERATION: "GL_INVALID_FRAMEBUFFER_OPERATION",
    ]
    throw RenderError(.failedCall, "OpenGL reported " + (names[Int32(clamping: code)] ?? "the error \(code)"))
  }
}
