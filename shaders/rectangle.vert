// Everything is drawn as rectangles of whole pixels, which llvmpipe rasterizes fastest.
layout(location = 0) in vec4 corner;  // The position in pixels, then two values for the fragment shader.
out vec4 carried;

void main() {
  // The viewport is always 16384 pixels square, so that this is exact.
  gl_Position = vec4(corner.xy / 8192.0 - 1.0, 0.0, 1.0);
  carried = corner.zwzw;
}
