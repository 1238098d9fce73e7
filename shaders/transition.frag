// What a file in the gl-transitions format expects to find. Its own text follows this.
out vec4 flipd_color;
uniform sampler2D flipd_from, flipd_to;
uniform vec4 flipd_size;     // Of a face in pixels, then the scale from pixels to texture coordinates.
uniform vec4 flipd_moment;   // The progress and the ratio.
float progress = flipd_moment.x;
float ratio = flipd_moment.y;

// The format's origin is the bottom left, and flipd's is the top left.
vec2 flipd_place(vec2 uv) {
  return clamp(vec2(uv.x, 1.0 - uv.y) * flipd_size.xy, vec2(0.5), flipd_size.xy - 0.5) * flipd_size.zw;
}

vec4 getFromColor(vec2 uv) { return textureLod(flipd_from, flipd_place(uv), 0.0); }
vec4 getToColor(vec2 uv) { return textureLod(flipd_to, flipd_place(uv), 0.0); }
vec4 flipd_sample(sampler2D image, vec2 uv) { return textureLod(image, vec2(uv.x, 1.0 - uv.y), 0.0); }
vec4 flipd_texture(sampler2D image, vec2 uv) { return flipd_sample(image, uv); }

vec4 transition(vec2 uv);

void main() {
  // The result has a margin of one pixel that repeats its edge.
  vec2 uv = clamp(gl_FragCoord.xy - 1.0, vec2(0.5), flipd_size.xy - 0.5) / flipd_size.xy;
  vec4 result = clamp(transition(vec2(uv.x, 1.0 - uv.y)), 0.0, 1.0);
  flipd_color = vec4(min(result.rgb, result.a), result.a);
}

// The format is WebGL 1, in which `texture` is a free name.
#define texture2D flipd_sample
#define texture flipd_texture
