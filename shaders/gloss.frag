// The sheen of a flat face.
//   EDGE  the outline may pass through the pixel
out vec4 color;

void main() {
  vec2 p = pixel();
  color = vec4(sheen(place(p).at));
#ifdef EDGE
  color *= shapeCoverage(p);
#endif
}
