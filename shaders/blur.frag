// One step of a Gaussian blur: a bell along one axis, or a single tap that halves the picture.
//   BELL         there is a bell
//   NARROW_BELL  there is one that takes six taps, whose places and weights are given
//   QUARTER      four taps average 4×4 pixels
//   MIRRORED     the picture goes on in mirror images; otherwise it is clear outside
//   SHADOW       the result is one colour, times the alpha
out vec4 color;
uniform sampler2D picture;
given vec4 toSource;     // A scale and an offset, from pixels to the picture's, measured from its corner.
given vec4 extent;       // The picture's size.
given vec4 toTexture;    // A scale and an offset.
given vec4 bell;         // Its direction, -1 / (2 variance), and its radius.
given vec4 pairOffsets, pairWeights;
given vec4 shadowColor;

// Texels outside the picture hold anything, so no tap comes within half a texel of them.
vec4 tap(vec2 at) {
#ifdef MIRRORED
  at = extent.xy - abs(mod(at, 2.0 * extent.xy) - extent.xy);
  float inside = 1.0;
#else
  vec2 shares = clamp(min(at, extent.xy - at) + 0.5, 0.0, 1.0);
  float inside = shares.x * shares.y;
#endif
  at = max(min(at, extent.xy - 0.5), 0.5);
  return inside * textureLod(picture, at * toTexture.xy + toTexture.zw, 0.0);
}

void main() {
  vec2 at = pixel() * toSource.xy + toSource.zw;
#if defined(NARROW_BELL)
  color = pairWeights.x * (tap(at + bell.xy * pairOffsets.x) + tap(at - bell.xy * pairOffsets.x))
        + pairWeights.y * (tap(at + bell.xy * pairOffsets.y) + tap(at - bell.xy * pairOffsets.y))
        + pairWeights.z * (tap(at + bell.xy * pairOffsets.z) + tap(at - bell.xy * pairOffsets.z));
#elif defined(QUARTER)
  color = 0.25 * (tap(at + vec2(-1.0, -1.0)) + tap(at + vec2(1.0, -1.0)) + tap(at + vec2(-1.0, 1.0)) + tap(at + 1.0));
#elif defined(BELL)
  // One bilinear tap weighs two neighbours. The first pair has the middle pixel, of which each side takes half.
  vec4 sum = vec4(0.0);
  float total = 0.0, near = 0.0, share = 0.5;
  do {
    vec2 weights = exp(bell.z * vec2(near * near, (near + 1.0) * (near + 1.0))) * vec2(share, 1.0);
    float weight = weights.x + weights.y;
    vec2 offset = bell.xy * (near + weights.y / max(weight, 1e-20));
    sum += weight * (tap(at + offset) + tap(at - offset));
    total += 2.0 * weight;
    share = 1.0;
    near += 2.0;
  } while (near < bell.w + 0.5);
  color = sum / total;
#else
  color = tap(at);
#endif
#ifdef SHADOW
  color = shadowColor * color.a;
#endif
}
