// How much of a pixel a shape covers. `p` is a pixel's centre, measured from a near origin to keep floats precise.
#define given noperspective in  // By `rectangle.vert`.
given vec2 fromOrigin;
given vec4 sideA, sideB, sideC;      // The left, top, right and bottom sides as lines: A·x + B·y + C pixels inside.
given vec4 localU, localV, localW;   // From pixels to the layer's points, measured from its centre.
given vec4 outline;                  // Half the size, the corner radius, and the border's width.
given vec4 limit;                    // One more line that cuts the shape, then 1 for the far part of a cut.

// `gl_FragCoord` would read two hidden uniforms.
vec2 pixel() { return floor(fromOrigin) + 0.5; }

// Opposite sides are taken together, so that a sliver fades as it thins.
float sidesCoverage(vec4 inside) {
  vec4 ramps = clamp(inside + 0.5, 0.0, 1.0);
  vec2 spans = max(ramps.xy + ramps.zw - 1.0, 0.0);
  return spans.x * spans.y;
}

// A place in the layer, and how fast each of its coordinates changes across the screen.
struct Place { vec2 at; vec2 xSlope; vec2 ySlope; };

Place place(vec2 p, vec4 u, vec4 v, vec4 w) {
  vec3 s = vec3(p, 1.0);
  float scale = 1.0 / max(dot(w.xyz, s), 1e-9);
  vec2 at = vec2(dot(u.xyz, s), dot(v.xyz, s)) * scale;
  return Place(at, (u.xy - at.x * w.xy) * scale, (v.xy - at.y * w.xy) * scale);
}

Place place(vec2 p) { return place(p, localU, localV, localW); }

float cornerCoverage(Place here, vec2 halfSize, float radius) {
  vec2 past = abs(here.at) - (halfSize - radius);
  float reach = length(past);
  vec2 outward = past * sign(here.at);
  float pointsPerPixel = length(outward.x * here.xSlope + outward.y * here.ySlope) / max(reach, 1e-9);
  float ramp = clamp((radius - reach) / max(pointsPerPixel, 1e-9) + 0.5, 0.0, 1.0);
  return min(min(past.x, past.y), radius) > 0.0 ? ramp : 1.0;
}

float limitCoverage(vec2 p) { return clamp(dot(limit.xyz, vec3(p, 1.0)) + 0.5, 0.0, 1.0); }

// All of the above together, for a shape with no border.
float shapeCoverage(vec2 p) {
  float sides = sidesCoverage(sideA * p.x + sideB * p.y + sideC);
  return min(sides, cornerCoverage(place(p), outline.xy, outline.z)) * limitCoverage(p);
}
