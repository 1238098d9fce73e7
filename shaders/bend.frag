// A strip of a picture that lies on a cylinder. Each pixel casts a ray at it, as `CylinderView` explains.
//   EDGE         the outline may pass through the pixel
//   FOLD         so may a fold, next to which one ray is too few
//   SHEER_COVER  the nearer side at that fold may have clear parts
//   STARTS_FLAT  part of the sheet is not bent
//   SHADED       it darkens as it turns away
//   GUTTER       it darkens toward a book's spine
//   GLOSS        it has a sheen
// Of `coverage.glsl`, the first two sides are the strip's ends, and `limit` starts with the shares of `FoldCover`.
out vec4 color;
given vec4 rayA, rayB, rayC;               // Lines: the ray's three terms, and one that is above 0 where the sheet is flat.
given vec4 along, axis, normal, touching;  // The sheet's space on the screen, each with one of the numbers below.
given vec4 toFace;                         // From lengths along the curve and the axis to points from the picture's centre.
given vec4 faceOffset;                     // The rest of that map, then the layer's centre in those points.
given vec4 toTexture;                      // A scale and an offset.
given vec4 window;                         // The texture coordinates that may be sampled.
given vec4 gutter;                         // From those points to the share of the gutter that is left, then its darkness.
given vec4 tint;
#ifdef SHEER_COVER
uniform sampler2D outside;
given vec4 toOutside;  // A scale and an offset.
#endif

#define HALF_CURVATURE along.w
#define SHADE axis.w
#define TOWARD_LIGHT vec2(normal.w, touching.w)

struct Hit {
  vec2 at;             // In points from the picture's centre.
  vec2 turn;           // The sine and the cosine of the sheet's angle.
  vec2 backAlongAxis;  // The direction of the ruling on the screen.
  float depth;         // Above 0 in front of the viewer.
};

// `side` is 1 for this side of the sheet, and -1 for the other.
Hit shoot(vec2 p, float side) {
  vec4 ray = rayA * p.x + rayB * p.y + rayC;
  ray.xyz *= side;
  float k = HALF_CURVATURE;
#ifdef STARTS_FLAT
  k = ray.w > 0.0 && side > 0.0 ? 0.0 : k;
#endif
  float square = k * (ray.y + ray.z * k);
  float root = sqrt(max(ray.x * ray.x - 4.0 * square * ray.z, 0.0));
  // Each form of the quadratic's solution loses its precision where the other keeps it.
  vec2 fraction = ray.x >= 0.0 ? vec2(-2.0 * ray.z, ray.x + root) : vec2(root - ray.x, 2.0 * square);
  float straight = fraction.x / fraction.y, slope = straight * k;
  float arc = abs(slope) < 1e-3 ? straight : atan(slope) / k;
  vec2 section = vec2(1.0, slope) * (straight / (1.0 + slope * slope));

  vec3 onSection = along.xyz * section.x + normal.xyz * section.y + touching.xyz;
  vec2 back = p * axis.z - axis.xy;
  float height = dot(onSection.xy - p * onSection.z, back) / dot(back, back);
  vec2 at = toFace.xy * arc + toFace.zw * height + faceOffset.xy;
  return Hit(at, vec2(2.0 * k * section.x, 1.0 - 2.0 * k * section.y), back, onSection.z + axis.z * height);
}

vec4 paint(Hit hit) {
  vec2 inTexture = hit.at * toTexture.xy + toTexture.zw;
#ifdef EDGE
  inTexture = clamp(inTexture, window.xy, window.zw);
#endif
  vec4 result = filtered(inTexture);
#ifdef GUTTER
  float left = clamp(dot(hit.at, gutter.xy) + gutter.z, 0.0, 1.0);
  result.rgb *= 1.0 - gutter.w * left * left * left;
#endif
#ifdef SHADED
  float facing = dot(TOWARD_LIGHT, hit.turn);
  result.rgb *= 1.0 - SHADE * sqrt(max(1.0 - facing * facing, 0.0));
#endif
  result *= tint;
#ifdef GLOSS
  result.rgb += (result.a - result.rgb) * sheen(hit.at - faceOffset.zw);
#endif
  return result;
}

#ifdef EDGE
// How much the picture's outline covers of a slice of a pixel. The slice lies along the rulings, and is `width` wide.
float sliceCoverage(Hit hit, vec2 p, vec2 across, float width) {
  vec3 tangent = along.xyz * hit.turn.y + normal.xyz * hit.turn.x;
  vec2 alongCurve = tangent.xy - p * tangent.z;
  float scale = hit.depth / (alongCurve.y * hit.backAlongAxis.x - alongCurve.x * hit.backAlongAxis.y);
  mat2 toSlice = mat2(across.y * width, across.x, -across.x * width, across.y) * scale;
  vec2 arcSlope = toSlice * hit.backAlongAxis, heightSlope = toSlice * alongCurve;
  vec2 xSlope = toFace.x * arcSlope + toFace.z * heightSlope, ySlope = toFace.y * arcSlope + toFace.w * heightSlope;
  vec2 slicesPerPoint = inversesqrt(vec2(dot(xSlope, xSlope), dot(ySlope, ySlope)));
  float sides = sidesCoverage(vec4(outline.xy + hit.at, outline.xy - hit.at) * slicesPerPoint.xyxy);
  float covered = min(sides, cornerCoverage(Place(hit.at, xSlope, ySlope), outline.xy, outline.z));
  // A ray that misses may have left numbers that are none.
  return sides > 0.0 && hit.depth > 0.0 ? covered : 0.0;
}
#endif

#ifdef FOLD
const int slices = 3;
#else
const int slices = 1;
#endif

void main() {
  vec2 p = pixel();
#ifndef EDGE
  color = paint(shoot(p, 1.0));
#else
  // Only the part of the pixel between the strip's ends is sliced, since a ray beyond them may miss the cylinder.
  vec2 inside = sideA.xy * p.x + sideB.xy * p.y + sideC.xy;
  vec2 across = inside.x < inside.y ? vec2(sideA.x, sideB.x) : -vec2(sideA.y, sideB.y);
  float start = max(-inside.x, -0.5);
  float width = max(min(inside.y, 0.5) - start, 0.0) / float(slices);
  vec4 sum = vec4(0.0);
  float hidden = 0.0;
  for (int slice = 0; slice < slices; slice++) {
    vec2 spot = p + across * (start + (float(slice) + 0.5) * width);
    Hit hit = shoot(spot, 1.0);
    float covered = sliceCoverage(hit, spot, across, width);
    vec4 own = covered * width > 0.0 ? paint(hit) : vec4(0.0);
#ifdef FOLD
    Hit near = shoot(spot, -1.0);
    float cover = sliceCoverage(near, spot, across, width);
#ifdef SHEER_COVER
    // It counts as a little less, so that a pixel which this side covers whole keeps its colour.
    float alpha = textureLod(outside, near.at * toOutside.xy + toOutside.zw, 0.0).a;
    cover *= cover > 0.0 ? limit.x + 0.97 * limit.y * alpha : 0.0;
#else
    cover *= limit.x;
#endif
    covered = max(covered - cover, 0.0);
    hidden += cover * width;
#endif
    sum += own * (covered * width);
  }
  // The nearer side is blended over this one later, and has the same smooth edge at the fold.
  color = min(sum / max(1.0 - hidden, 1e-3), 1.0);
#endif
}
