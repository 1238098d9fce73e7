// The same pixel of up to four pictures, added up. SECOND, THIRD and FOURTH say which of them there are.
//   EARLIER  an earlier sum is added too
out vec4 color;
uniform sampler2D first, second, third, fourth, earlier;
given vec4 toTexture;  // A scale and an offset, from pixels to texture coordinates.
given vec4 weight;

void main() {
  vec2 at = pixel() * toTexture.xy + toTexture.zw;
  vec4 sum = textureLod(first, at, 0.0);
#ifdef SECOND
  sum += textureLod(second, at, 0.0);
#endif
#ifdef THIRD
  sum += textureLod(third, at, 0.0);
#endif
#ifdef FOURTH
  sum += textureLod(fourth, at, 0.0);
#endif
  color = sum * weight;
#ifdef EARLIER
  color += textureLod(earlier, at, 0.0);
#endif
}
