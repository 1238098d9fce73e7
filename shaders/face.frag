// A face in true perspective: its picture over its background, under its border, inside its outline.
//   EDGE      the outline may pass through the pixel
//   STYLED    with round corners, a border or a limit
//   THIN      the face is a sliver
//   BARE      only the picture: no background and no tint
//   CARRIED   there is a picture, and the rectangles carry their places in it
//   MAPPED    there is a picture, and places in it are found from the pixel
given vec3 inTexture;  // Homogeneous.
out vec4 color;
given vec4 pictureU, pictureV, pictureW;  // From pixels to the picture's own pixels.
given vec4 window;                        // The part of the picture that may be sampled.
given vec4 toTexture;                     // A scale and an offset.
given vec4 background, tint;
given vec4 innerA, innerB, innerC, borderColor;
given vec4 cornersX, cornersY;

#ifdef THIN
// The exact area: each side adds or takes away the part of the pixel that lies to its right.
float exactCoverage(vec2 p) {
  vec4 x0 = cornersX - p.x + 0.5, y0 = cornersY - p.y + 0.5, x1 = x0.yzwx, y1 = y0.yzwx;
  vec4 enter = clamp(y0, 0.0, 1.0), leave = clamp(y1, 0.0, 1.0), rise = y1 - y0;
  vec4 slope = (x1 - x0) / mix(rise, vec4(1e-6), lessThan(abs(rise), vec4(1e-6)));
  vec4 a = x0 + (enter - y0) * slope, b = x0 + (leave - y0) * slope;
  vec4 low = min(a, b) - 1e-3, high = max(a, b) + 1e-3;
  vec4 lowIn = clamp(low, 0.0, 1.0), highIn = clamp(high, 0.0, 1.0);
  // Far along a level side, floats are too coarse to keep the two apart.
  vec4 span = max(high - low, 2e-3);
  vec4 meanX = ((highIn - lowIn) * (highIn + lowIn) * 0.5 + max(high, 1.0) - max(low, 1.0)) / span;
  return min(abs(dot(leave - enter, mix(meanX, vec4(1.0), greaterThan(low, vec4(1.0))))), 1.0);
}
#endif

void main() {
  vec2 p = pixel(), spot = p;
#ifdef EDGE
  vec4 inside = sideA * p.x + sideB * p.y + sideC;
  float covered = sidesCoverage(inside);
#ifndef CARRIED
  // Sample the middle of the covered part: the pixel's own centre may be far off a steep face.
  vec2 shift = 0.5 * (min(inside.zw, 0.5) - min(inside.xy, 0.5));
  spot += vec2(dot(shift, sideA.xy), dot(shift, sideB.xy));
#endif
#endif

#if defined(CARRIED)
  vec4 paint = filtered(inTexture.xy / inTexture.z);
#elif defined(MAPPED)
  vec3 s = vec3(spot, 1.0);
  vec2 centre = vec2(dot(pictureU.xyz, s), dot(pictureV.xyz, s)) / max(dot(pictureW.xyz, s), 1e-9);
  vec4 paint = filtered(clamp(centre, window.xy, window.zw) * toTexture.xy + toTexture.zw);
#else
  vec4 paint = vec4(0.0);
#endif
#ifndef BARE
  paint += background * (1.0 - paint.a);
#endif

#ifdef STYLED
#ifdef THIN
  Place here = place(spot);
  covered = max(exactCoverage(p), 0.0);
#else
  Place here = place(p);
#endif
  float radius = outline.z, borderWidth = outline.w, isFarPart = limit.w;
  covered = min(covered, cornerCoverage(here, outline.xy, radius));
  float within = sidesCoverage(innerA * p.x + innerB * p.y + innerC);
  within = min(within, cornerCoverage(here, outline.xy - borderWidth, max(radius - borderWidth, 0.0)));
  float ring = borderWidth > 0.0 ? max(covered - within, 0.0) : 0.0;
  paint = (paint * (covered - ring * borderColor.a) + borderColor * ring) * tint;
  // The far part of a cut face makes up for the near part, which is blended over it later.
  float kept = limitCoverage(p);
  color = paint * min(kept / max(1.0 - isFarPart * (1.0 - kept) * paint.a, 1e-4), 1.0);
#elif defined(EDGE)
  color = paint * tint * covered;
#elif defined(BARE)
  color = paint;
#else
  color = paint * tint;
#endif
}
