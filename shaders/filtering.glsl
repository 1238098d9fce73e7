// A picture, averaged along a footprint that lies diagonally across it.
//   TWO_TAPS  two samples are averaged
//   TAPS      more are
uniform sampler2D picture;
given vec2 tapStep;  // In texture coordinates.
given vec4 taps;     // Their number, and the weight of each.

vec4 filtered(vec2 at) {
#if defined(TAPS)
  vec4 sum = vec4(0.0);
  at -= tapStep * (0.5 * (taps.x - 1.0));
  // With the test at the end, llvmpipe does not run the body one more time.
  float left = taps.x;
  do {
    sum += textureLod(picture, at, 0.0);
    at += tapStep;
  } while (--left > 0.5);
  return sum * taps.y;
#elif defined(TWO_TAPS)
  return 0.5 * (textureLod(picture, at - 0.5 * tapStep, 0.0) + textureLod(picture, at + 0.5 * tapStep, 0.0));
#else
  return textureLod(picture, at, 0.0);
#endif
}
