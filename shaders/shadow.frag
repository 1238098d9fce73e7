// A rounded rectangle under a Gaussian blur, in its layer's plane.
//   CORNERS    a round corner is near, or the face is not there to hide the shadow under it
//   NEIGHBOUR  the shadow keeps out of the other side of a cube too
out vec4 color;
given vec4 blur;  // The offset, the standard deviation, and how much of what lies under the face it hides.
given vec4 tint;
#ifdef NEIGHBOUR
given vec4 besideA, besideB, besideC;  // The neighbour's sides, as `sideA` to `sideC`.
given vec4 besideU, besideV, besideW;  // From pixels to the neighbour's points, as `localU` to `localW`.
given vec4 neighbour;                  // How far it has faded in.
#endif

// The normal distribution's integral, less a half, to within 0.0003 (Abramowitz and Stegun, 26.2.18).
vec4 normal(vec4 x) {
  vec4 a = min(abs(x), 5.0);
  vec4 t = 1.0 + a * (0.196854 + a * (0.115194 + a * (0.000344 + a * 0.019527)));
  t *= t;
  return sign(x) * (0.5 - 0.5 / (t * t));
}

#ifdef CORNERS
// What the two corners at one end take from the rectangle's shadow, summed in four slices near the pixel.
float notches(vec2 at, vec2 halfSize, vec2 sharpness, float whole) {
  float radius = outline.z, base = halfSize.y - radius, reach = 3.0 / sharpness.y;
  float low = clamp(at.y - reach, base, halfSize.y), high = clamp(at.y + reach, base, halfSize.y);
  vec4 ends = mix(vec4(low), vec4(high), vec4(0.25, 0.5, 0.75, 1.0));
  vec4 upTo = normal((ends - at.y) * sharpness.y);
  vec4 weights = upTo - vec4(normal(vec4((low - at.y) * sharpness.y)).x, upTo.xyz);
  // A slice's weight leans toward the pixel, and so does the place where its width is taken.
  vec4 middle = ends - (high - low) * 0.125;
  float spread = (high - low) * 0.25 * sharpness.y;
  vec4 up = clamp(middle + (at.y - middle) * spread * spread / 12.0 - base, 0.0, radius);
  vec4 halfWidth = halfSize.x - radius + sqrt(max(radius * radius - up * up, 0.0));
  return dot(weights, whole - normal((halfWidth - at.x) * sharpness.x) - normal((halfWidth + at.x) * sharpness.x));
}
#endif

void main() {
  vec2 p = pixel();
  Place here = place(p);
  vec2 at = here.at - blur.xy;
  // The pixel's own width adds to the blur, which keeps a steep or sharp shadow smooth.
  vec2 pixelVariance = vec2(dot(here.xSlope, here.xSlope), dot(here.ySlope, here.ySlope)) / 12.0;
  vec2 sharpness = inversesqrt(blur.z * blur.z + pixelVariance + 1e-12);
  vec4 sides = normal(vec4(outline.xy - at, outline.xy + at) * sharpness.xyxy);
  vec2 spans = sides.xy + sides.zw;
  float shade = spans.x * spans.y;
#ifdef CORNERS
  // Slices are exact along their length, so they are laid across the nearer side.
  vec2 past = abs(at) - outline.xy;
  vec4 frame = past.y > past.x ? vec4(at.yx, outline.yx) : vec4(at, outline.xy);
  vec3 scale = past.y > past.x ? vec3(sharpness.yx, spans.y) : vec3(sharpness, spans.x);
  shade -= notches(frame.xy, frame.zw, scale.xy, scale.z) + notches(-frame.xy, frame.zw, scale.xy, scale.z);
  shade = max(shade, 0.0);
  float covered = min(sidesCoverage(sideA * p.x + sideB * p.y + sideC), cornerCoverage(here, outline.xy, outline.z));
#ifdef NEIGHBOUR
  float beside = cornerCoverage(place(p, besideU, besideV, besideW), outline.xy, outline.z);
  covered = min(covered + neighbour.x * min(sidesCoverage(besideA * p.x + besideB * p.y + besideC), beside), 1.0);
#endif
  shade *= min((1.0 - covered) / max(1.0 - covered * blur.w, 1e-4), 1.0) * limitCoverage(p);
#endif
  color = tint * shade;
}
