// Works out each pixel from the same pixel of one or two pictures. `CompositeProgram` says what each operation is for.
out vec4 color;
uniform sampler2D first, second;
given vec4 toFirst, toSecond;  // A scale and an offset each, from pixels to texture coordinates.
given vec4 settings;           // For RECOLOUR, its three factors. For BESIDE, the alpha of the face.
given vec4 tint;

vec3 straight(vec4 premultiplied) { return min(premultiplied.rgb / max(premultiplied.a, 1e-6), 1.0); }

// CSS's filter functions, each of which clamps its result.
vec3 recoloured(vec3 c) {
  c = min(c * settings.x, 1.0);
  c = clamp((c - 0.5) * settings.y + 0.5, 0.0, 1.0);
  float grey = dot(c, vec3(0.213, 0.715, 0.072));
  return clamp(grey + (c - grey) * settings.z, 0.0, 1.0);
}

void main() {
  vec2 p = pixel();
  vec4 paint = textureLod(first, p * toFirst.xy + toFirst.zw, 0.0);
#if defined(RECOLOUR)
  paint.rgb = recoloured(straight(paint)) * paint.a;
#elif defined(BESIDE)
  // Two antialiased edges on one line would let the background through, so this fills all that the face will leave.
  paint /= max(max(1.0 - settings.x * shapeCoverage(p), paint.a), 1e-3);
#else  // OVERLAY
  // Where nothing lies under it, a colour stays its own.
  vec4 lower = textureLod(second, p * toSecond.xy + toSecond.zw, 0.0);
  vec3 swing = (2.0 * paint.rgb - paint.a) * min(lower.rgb, lower.a - lower.rgb);
  paint.rgb = paint.rgb * (1.0 - lower.a) + lower.rgb * paint.a + swing;
#endif
  color = paint * tint;
}
