// A strip of a picture that lies on a cylinder. Each pixel casts a ray at it, as `CylinderView` explains.
//   EDGE         the outline or a fold may pass through the pixel
//   STARTS_FLAT  part of the sheet is not bent
//   SHADED       it darkens as it turns away
//   GUTTER       it darkens toward a book's spine
//   GLOSS        it has a sheen
// Of `coverage.glsl`, the sides are the strip's two ends, and then the far ends of the strips that hide those at a fold.
// `limit` has how opaque those two strips are.
out vec4 color;
given vec4 rayA, rayB, rayC;               // Lines: the three terms of the ray, and one that is above 0 where the sheet is flat.
given vec4 along, axis, normal, touching;  // The sheet's space on the screen. The last of each is named in `main`.
given vec4 toFace;                         // From lengths along the curve and the axis to points from the picture's centre.
given vec4 faceOffset;                     // The rest of that map, then the layer's centre in those points.
given vec4 toTexture;                      // A scale and an offset.
given vec4 window;                         // The texture coordinates that may be sampled.
given vec4 gutter;                         // From those points to the share of the gutter that is left, then its darkness.
given vec4 tint;

void main() {
  vec2 p = pixel();
  float halfCurvature = along.w, shade = axis.w;
  vec2 towardLight = vec2(normal.w, touching.w);
#ifdef EDGE
  vec4 inside = sideA * p.x + sideB * p.y + sideC;
  vec4 ramps = clamp(inside + 0.5, 0.0, 1.0);
  // At a fold, the nearer strip is blended over this one later, and has the same smooth edge.
  vec2 hidden = max(ramps.xy + ramps.zw - 1.0, 0.0) * limit.xy;
  vec2 ends = 1.0 - (1.0 - ramps.xy) / max(1.0 - hidden, 1e-4);
  float covered = max(ends.x + ends.y - 1.0, 0.0);
  // Aim at the middle of the covered part: the pixel's own centre may miss the cylinder.
  vec2 shift = 0.5 * (0.5 - min(inside.xy, 0.5));
  p += vec2(dot(shift, sideA.xy), dot(shift, sideB.xy));
#endif

  vec4 ray = rayA * p.x + rayB * p.y + rayC;
#ifdef STARTS_FLAT
  halfCurvature = ray.w > 0.0 ? 0.0 : halfCurvature;
#endif
  float square = halfCurvature * (ray.y + ray.z * halfCurvature);
  float root = sqrt(max(ray.x * ray.x - 4.0 * square * ray.z, 0.0));
  // Each form of the quadratic's solution loses its precision where the other keeps it.
  vec2 fraction = ray.x >= 0.0 ? vec2(-2.0 * ray.z, ray.x + root) : vec2(root - ray.x, 2.0 * square);
  float straight = fraction.x / fraction.y, slope = straight * halfCurvature;
  float arc = abs(slope) < 1e-3 ? straight : atan(slope) / halfCurvature;
  vec2 section = vec2(1.0, slope) * (straight / (1.0 + slope * slope));
  vec2 turn = vec2(2.0 * halfCurvature * section.x, 1.0 - 2.0 * halfCurvature * section.y);  // A sine and a cosine.

  vec3 onSection = along.xyz * section.x + normal.xyz * section.y + touching.xyz;
  vec2 backAlongAxis = p * axis.z - axis.xy;
  float height = dot(onSection.xy - p * onSection.z, backAlongAxis) / dot(backAlongAxis, backAlongAxis);
  vec2 at = toFace.xy * arc + toFace.zw * height + faceOffset.xy;
  vec2 inTexture = at * toTexture.xy + toTexture.zw;

#ifdef EDGE
  float depth = onSection.z + axis.z * height;
  vec3 tangent = along.xyz * turn.y + normal.xyz * turn.x;
  vec2 alongCurve = tangent.xy - p * tangent.z;
  float scale = depth / (alongCurve.y * backAlongAxis.x - alongCurve.x * backAlongAxis.y);
  vec2 arcSlope = vec2(-backAlongAxis.y, backAlongAxis.x) * scale, heightSlope = vec2(-alongCurve.y, alongCurve.x) * scale;
  Place here = Place(at, toFace.x * arcSlope + toFace.z * heightSlope, toFace.y * arcSlope + toFace.w * heightSlope);
  vec2 pixelsPerPoint = inversesqrt(vec2(dot(here.xSlope, here.xSlope), dot(here.ySlope, here.ySlope)));
  covered = min(covered, sidesCoverage(vec4(outline.xy + at, outline.xy - at) * pixelsPerPoint.xyxy));
  covered = min(covered, cornerCoverage(here, outline.xy, outline.z));
  inTexture = clamp(inTexture, window.xy, window.zw);
#endif

  vec4 paint = filtered(inTexture);
#ifdef GUTTER
  float left = clamp(dot(at, gutter.xy) + gutter.z, 0.0, 1.0);
  paint.rgb *= 1.0 - gutter.w * left * left * left;
#endif
#ifdef SHADED
  float facing = dot(towardLight, turn);
  paint.rgb *= 1.0 - shade * sqrt(max(1.0 - facing * facing, 0.0));
#endif
  color = paint * tint;
#ifdef GLOSS
  color.rgb += (color.a - color.rgb) * sheen(at - faceOffset.zw);
#endif
#ifdef EDGE
  // A ray that misses may have left numbers that are none.
  color = covered > 0.0 && depth > 0.0 ? color * covered : vec4(0.0);
#endif
}
