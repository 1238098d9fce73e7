// How much of a pixel a shape covers. `p` is a pixel's centre, measured from `origin` to keep floats precise.
uniform vec4 origin;
uniform vec4 sideA, sideB, sideC;      // The left, top, right and bottom sides as lines: A·x + B·y + C pixels inside.
uniform vec4 localU, localV, localW;   // From pixels to the layer's points, measured from its centre.
uniform vec4 outline;                  // Half the size, the corner radius, and the border's width.
uniform vec4 limit;                    // One more line that cuts the shape.

vec2 pixel() { return gl_FragCoord.xy - origin.xy; }

// Opposite sides are taken together, so that a sliver fades as it thins.
float slabCoverage(vec4 inside) {
  vec4 ramps = clamp(inside + 0.5, 0.0, 1.0);
  vec2 slabs = max(ramps.xy + ramps.zw - 1.0, 0.0);
  return slabs.x * slabs.y;
}

// A place in the layer, and how fast each of its coordinates changes across the screen.
struct Place { vec2 at; vec2 xSlope; vec2 ySlope; };

Place place(vec2 p) {
  vec3 s = vec3(p, 1.0);
  float scale = 1.0 / max(dot(localW.xyz, s), 1e-9);
  vec2 at = vec2(dot(localU.xyz, s), dot(localV.xyz, s)) * scale;
  return Place(at, (localU.xy - at.x * localW.xy) * scale, (localV.xy - at.y * localW.xy) * scale);
}

float cornerCoverage(Place here, vec2 halfSize, float radius) {
  vec2 past = abs(here.at) - (halfSize - radius);
  float reach = length(past);
  vec2 outward = past * sign(here.at);
  float pointsPerPixel = length(outward.x * here.xSlope + outward.y * here.ySlope) / max(reach, 1e-9);
  float ramp = clamp((radius - reach) / max(pointsPerPixel, 1e-9) + 0.5, 0.0, 1.0);
  return min(min(past.x, past.y), radius) > 0.0 ? ramp : 1.0;
}

float limitCoverage(vec2 p) { return clamp(dot(limit.xyz, vec3(p, 1.0)) + 0.5, 0.0, 1.0); }
