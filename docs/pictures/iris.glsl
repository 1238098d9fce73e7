uniform vec2 centre; // = vec2(0.5)
uniform float softness; // = 0.05

vec4 transition(vec2 uv) {
  float away = length((uv - centre) * vec2(ratio, 1.0)) / length(vec2(ratio, 1.0)) * 2.0;
  float rim = progress * (1.0 + softness);
  return mix(getToColor(uv), getFromColor(uv), smoothstep(rim - softness, rim, away));
}
