// Only samples and multiplies, which is all that llvmpipe's linear rasterizer can do.
in vec4 carried;
out vec4 color;
uniform sampler2D picture;
uniform vec4 tint;

void main() {
#if defined(SOLID)
  color = tint;
#elif defined(TINTED)
  color = texture(picture, carried.xy) * tint;
#else
  color = texture(picture, carried.xy);
#endif
}
