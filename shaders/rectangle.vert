// Everything is drawn as rectangles of whole pixels, which llvmpipe rasterizes fastest.
//   CONSTANTS  lists what the fragment shader declares as `given vec4`. llvmpipe gathers a fragment shader's uniforms
//              anew for every pixel, at more cost than all its arithmetic, so they are set here and passed on.
layout(location = 0) in vec4 pixelAndPlace;  // A corner in pixels, then the first two of its place in the texture.
layout(location = 1) in vec3 stepAndDepth;   // The step between taps, then the third of that place.

#ifdef CONSTANTS
#define EACH(name) uniform vec4 set_##name; noperspective out vec4 name;
CONSTANTS
#undef EACH
#define EACH(name) name = set_##name * one;
uniform vec4 origin;
noperspective out vec2 fromOrigin;
noperspective out vec2 tapStep;
noperspective out vec3 inTexture;
#else
out vec4 carried;
#endif

void main() {
  vec2 corner = pixelAndPlace.xy, place = pixelAndPlace.zw;
  // The viewport is always 16384 pixels square, so that this is exact.
  gl_Position = vec4(corner / 8192.0 - 1.0, 0.0, 1.0);
#ifdef CONSTANTS
  // Mesa makes an output `flat` when it is the same at every vertex, and then draws triangles in place of rectangles.
  // This is always 1, but the compiler cannot tell.
  float one = sign(corner.x + 1.0);
  CONSTANTS
  fromOrigin = corner - origin.xy;
  tapStep = stepAndDepth.xy;
  inTexture = vec3(place, stepAndDepth.z);
#else
  carried = place.yxyx;  // flat.frag says why y comes first.
#endif
}
