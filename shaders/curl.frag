// A sheet that rolls round a cylinder. Each pixel's ray is cut with the cylinder, so the perspective is exact.
//   ROLL         the roll itself may cover the pixel, and not only its shadows
//   CLEAR_PARTS  the sheet is not opaque
out vec4 color;
uniform sampler2D picture;  // The sheet lying flat, with a clear margin.
given vec4 toTexture;     // From points, measured from the layer's centre.
given vec4 window;        // The texture coordinates of the margin.
given vec4 roll;          // The direction toward the lifted corner, the axis's distance along it, and the radius.
given vec4 viewer;        // In the layer's space, homogeneous, with a z of 1.
given vec4 bandA, bandB, bandC;  // The sides of all that is drawn here, in the form of `sideA` and its fellows.
given vec4 tint;

// How much light the sheet stops around a point.
#ifdef CLEAR_PARTS
uniform sampler2D blurred;
given vec4 toBlurred;
float density(vec2 at) {
  return textureLod(blurred, clamp(at, -outline.xy, outline.xy) * toBlurred.xy + toBlurred.zw, 0.0).a;
}
#else
float density(vec2 at) { return 1.0; }
#endif

const float pi = 3.14159265;
const float lit = 1.08 * pi;  // The angle round the roll that faces the light.

// From 0 to 2π, within 0.0001. It takes a fraction of the time of `atan`.
vec2 angleOf(vec2 sine, vec2 cosine) {
  vec2 x = min(abs(cosine), 1.0);
  vec2 acute = abs(sine) * inversesqrt(1.0 + x) * (1.5707288 + x * (-0.2121144 + x * (0.0742610 - 0.0187293 * x)));
  vec2 upToPi = mix(acute, pi - acute, lessThan(cosine, vec2(0.0)));
  return mix(upToPi, 2.0 * pi - upToPi, lessThan(sine, vec2(0.0)));
}

vec4 sheet(vec2 at) { return textureLod(picture, clamp(at * toTexture.xy + toTexture.zw, window.xy, window.zw), 0.0); }
vec4 over(vec4 upper, vec4 lower) { return upper + lower * (1.0 - upper.a); }

// The point of the sheet that is wound `angle` round the cylinder, where the ray is at `height`.
vec2 wound(vec2 ground, vec2 lean, float height, float angle) {
  vec2 hit = ground + lean * height;
  return hit + roll.xy * (roll.z + angle * roll.w - dot(hit, roll.xy));
}

// Paper, with the print showing through a little.
vec4 reverse(vec4 front, float light) { return vec4(mix(front.rgb, vec3(0.96 * front.a), 0.8) * light, front.a); }

// The shade that the sheet gives around one of its points.
float shade(vec2 at, float softness) {
  vec2 past = abs(at) - outline.xy + outline.z;
  float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - outline.z;
  return clamp(0.5 - outside / softness, 0.0, 1.0) * density(at);
}

void main() {
  vec2 p = pixel();
  Place here = place(p);
  float radius = roll.w, pixelSize = length(roll.x * here.xSlope + roll.y * here.ySlope);
  vec2 ground = here.at, lean = viewer.xy - ground * viewer.w;
  float t = dot(ground, roll.xy) - roll.z;

  // The top of the roll shades the sheet under it, and the whole roll shades the page that it uncovers.
  float overhead = shade(ground + roll.xy * (pi * radius - 2.0 * t), 2.0 * radius);
  float onSheet = 0.35 * overhead * smoothstep(-1.9 * radius, -0.3 * radius, t);
  float lifted = shade(ground + roll.xy * (0.9 * radius - t), 1.5 * radius);
  float onPage = 0.5 * lifted * (1.0 - smoothstep(0.5 * radius, 2.4 * radius, t));
  float page = min(sidesCoverage(sideA * p.x + sideB * p.y + sideC), cornerCoverage(here, outline.xy, outline.z));
  vec4 lying = t < 0.0 ? sheet(ground) : vec4(0.0);
  float uncovered = page * clamp(t / pixelSize + 0.5, 0.0, 1.0);
  color = over(vec4(lying.rgb * (1.0 - onSheet), lying.a), vec4(0.0, 0.0, 0.0, onPage * uncovered));

#ifdef ROLL
  // Across the axis, the ray is t + tilt·height, and the cylinder is a circle about (0, radius).
  float tilt = dot(lean, roll.xy), stretch = 1.0 + tilt * tilt;
  float miss = (t + tilt * radius) * inversesqrt(stretch);
  float nearest = (radius - t * tilt) / stretch, halfChord = sqrt(max(radius * radius - miss * miss, 0.0) / stretch);
  vec2 heights = nearest + vec2(-halfChord, halfChord);
  vec2 sines = t + tilt * heights, cosines = radius - heights;
  vec2 toUnit = inversesqrt(sines * sines + cosines * cosines);
  sines *= toUnit;
  cosines *= toUnit;
  vec2 angles = angleOf(sines, cosines);
  float onRoll = clamp((radius - abs(miss)) / pixelSize + 0.5, 0.0, 1.0);

  vec4 inner = sheet(wound(ground, lean, heights.x, angles.x));
#ifdef CLEAR_PARTS
  // Through a clear sheet, its first turn shows where it goes on into the second.
  if (angles.x < pi) inner = over(sheet(wound(ground, lean, heights.x, angles.x + 2.0 * pi)), inner);
#endif
  inner.rgb *= (1.0 - onSheet) * (0.75 + 0.25 * cosines.x);
  // Under the roll, the far wall is the sheet's last turn only once the sheet has come that far.
  if (t < 0.0 && angles.x < pi) inner = vec4(0.0);
  float light = 0.62 + 0.38 * max(cosines.y * cos(lit) + sines.y * sin(lit), 0.0);
  vec4 outer = over(reverse(sheet(wound(ground, lean, heights.y, angles.y)), light),
                    reverse(sheet(wound(ground, lean, heights.y, angles.y + 2.0 * pi)), 0.9 * light));
  color = over(over(outer, inner) * onRoll, color);
#endif
  float band = sidesCoverage(bandA * p.x + bandB * p.y + bandC) * limitCoverage(p);
  color = band > 0.0 ? color * band * tint : vec4(0.0);
}
