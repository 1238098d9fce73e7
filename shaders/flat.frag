// Only samples and multiplies, which is all that llvmpipe's linear rasterizer can do.
// The place in the texture comes with y first. The linear rasterizer takes only a place that the shader puts together
// from two numbers, and Mesa's newer linkers would hand over one in the usual order whole.
in vec4 carried;
out vec4 color;
uniform sampler2D picture;
uniform vec4 tint;

void main() {
#if defined(SOLID)
  color = tint;
#elif defined(TINTED)
  color = texture(picture, carried.yx) * tint;
#else
  color = texture(picture, carried.yx);
#endif
}
