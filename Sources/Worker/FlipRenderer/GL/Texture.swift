import COpenGL
import FlipPixels

/// Pixels that shaders can sample.
final class Texture {
  let size: SIMD2<Int>
  /// Whether it has 16 bits a channel, and not 8.
  let isDeep: Bool
  private(set) var name: GLuint = 0
  private let context: GLContext

  /// The pixels are undefined until they are written.
  init(size: SIMD2<Int>, isDeep: Bool = false, in context: GLContext) throws {
    self.size = size
    self.isDeep = isDeep
    self.context = context
    context.gl.GenTextures(1, &name)
    context.gl.BindTexture(GLenum(GL_TEXTURE_2D), name)
    context.gl.TexParameteri(GLenum(GL_TEXTURE_2D), GLenum(GL_TEXTURE_MIN_FILTER), GL_LINEAR)
    // Only an unsized format with BGRA data is stored in the order that the linear rasterizer takes.
    context.gl.TexImage2D(
      GLenum(GL_TEXTURE_2D), 0, isDeep ? GL_RGBA16 : GL_RGBA, GLsizei(size.x), GLsizei(size.y), 0, GLenum(GL_BGRA),
      GLenum(GL_UNSIGNED_BYTE),
      nil)
    try context.checkErrors()
  }

  deinit { context.gl.DeleteTextures(1, &name) }

  var byteCount: Int { Bitmap.byteCount(of: size) * (isDeep ? 2 : 1) }

  /// Writes as much of `pixels` as fits.
  func write(_ pixels: Bitmap, at corner: SIMD2<Int>) {
    let part = pointwiseMin([pixels.width, pixels.height], size &- corner)
    context.gl.BindTexture(GLenum(GL_TEXTURE_2D), name)
    context.gl.PixelStorei(GLenum(GL_UNPACK_ROW_LENGTH), GLint(pixels.width))
    context.gl.TexSubImage2D(
      GLenum(GL_TEXTURE_2D), 0, GLint(corner.x), GLint(corner.y), GLsizei(part.x), GLsizei(part.y), GLenum(GL_BGRA),
      GLenum(GL_UNSIGNED_BYTE), pixels.storage)
  }
}

/// A texture that can be drawn into.
final class Framebuffer {
  let texture: Texture
  private(set) var name: GLuint = 0
  private let context: GLContext

  /// Leaves the new framebuffer bound.
  init(size: SIMD2<Int>, isDeep: Bool = false, in context: GLContext) throws {
    texture = try Texture(size: size, isDeep: isDeep, in: context)
    self.context = context
    context.gl.GenFramebuffers(1, &name)
    context.gl.BindFramebuffer(GLenum(GL_FRAMEBUFFER), name)
    context.gl.FramebufferTexture2D(
      GLenum(GL_FRAMEBUFFER), GLenum(GL_COLOR_ATTACHMENT0), GLenum(GL_TEXTURE_2D), texture.name, 0)
  }

  deinit { context.gl.DeleteFramebuffers(1, &name) }
}
