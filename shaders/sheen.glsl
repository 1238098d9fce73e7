// White light on a glossy face: a soft band, a thin streak behind it, and a faint sheen around both.
given vec4 band;  // From the layer's points to a place across the band, then the band's place and its strength.

// A bump that is 1 at its middle and ends `halfWidth` from there.
float bump(float from, float halfWidth) {
  float left = max(1.0 - from * from / (halfWidth * halfWidth), 0.0);
  return left * left * left;
}

// `at` is measured from the layer's centre.
float sheen(vec2 at) {
  float across = dot(at, band.xy) - band.z;
  return (0.5 * bump(across, 0.5) + 0.22 * bump(across - 0.52, 0.13) + 0.14 * bump(across, 1.7)) * band.w;
}
