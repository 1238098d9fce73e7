// Planar 4:2:0 to pixels, with chroma interpolated. It uses only integers, so every instruction set gives the same bytes.
#include "CPixels.h"

#if defined(__x86_64__)
#define VECTORIZED __attribute__((target_clones("avx2", "ssse3", "default"))) static
#else
#define VECTORIZED static
#endif
#define INLINE __attribute__((always_inline)) static inline

/// Rows are converted in spans of this many chroma samples, which stay in the cache.
enum { SPAN = 256, NEUTRAL = 128 };
/// Samples are scaled up by this many bits before they are weighed, which leaves a colour with some bits of fraction.
enum { SAMPLE_BITS = 7, FRACTION_BITS = SAMPLE_BITS + FLIPD_PLANE_WEIGHT_BITS - 16 };

INLINE int16_t weighed(int16_t sample, int16_t weight) { return (int32_t)sample * weight >> 16; }

INLINE uint8_t level(int16_t value) {
  int16_t whole = value >> FRACTION_BITS;
  return whole < 0 ? 0 : whole > 255 ? 255 : whole;
}

/// Gives each pixel of a span its chroma, from the nearer and the farther of the two rows that it lies between.
INLINE void spread(const uint8_t *near, const uint8_t *far, size_t start, size_t count, size_t width, bool is_on_left,
                   int16_t *restrict target) {
  // In quarters, with one more sample at each end.
  int16_t mixed[SPAN + 2];
  size_t before = start ? start - 1 : 0, after = start + count < width ? start + count : width - 1;
  mixed[0] = 3 * near[before] + far[before] - 4 * NEUTRAL;
  for (size_t i = 0; i < count; i++) mixed[i + 1] = 3 * near[start + i] + far[start + i] - 4 * NEUTRAL;
  mixed[count + 1] = 3 * near[after] + far[after] - 4 * NEUTRAL;

  const int16_t quarter = 1 << (SAMPLE_BITS - 4);
  const int16_t from_left = is_on_left ? 0 : quarter, from_right = is_on_left ? 2 * quarter : quarter;
  for (size_t i = 0; i < count; i++) {
    target[2 * i] = mixed[i + 1] * (int16_t)(4 * quarter - from_left) + mixed[i] * from_left;
    target[2 * i + 1] = mixed[i + 1] * (int16_t)(4 * quarter - from_right) + mixed[i + 2] * from_right;
  }
}

INLINE void colour(const uint8_t *restrict luma, const int16_t *restrict u, const int16_t *restrict v, size_t count,
                   flipd_plane_coding coding, uint8_t *restrict target) {
  // Each weighing rounds down, which one more step makes up for.
  const int16_t half = (1 << (FRACTION_BITS - 1)) + 1;
  for (size_t i = 0; i < count; i++) {
    int16_t grey = weighed((int16_t)(luma[i] - coding.black) * (1 << SAMPLE_BITS), coding.luma) + half;
    target[4 * i] = level(grey + weighed(u[i], coding.blue_from_u));
    target[4 * i + 1] = level(grey + weighed(u[i], coding.green_from_u) + weighed(v[i], coding.green_from_v));
    target[4 * i + 2] = level(grey + weighed(v[i], coding.red_from_v));
    target[4 * i + 3] = 255;
  }
}

VECTORIZED void from_planes(const uint8_t *planes, size_t width, size_t height, const flipd_plane_coding *coding,
                            uint8_t *target) {
  const size_t across = width / 2, down = height / 2;
  const uint8_t *u_plane = planes + width * height, *v_plane = u_plane + across * down;
  for (size_t y = 0; y < height; y++) {
    size_t near = y / 2;
    size_t far = y % 2 ? (near + 1 < down ? near + 1 : near) : (near ? near - 1 : near);
    for (size_t start = 0; start < across; start += SPAN) {
      size_t count = across - start < SPAN ? across - start : SPAN, first = y * width + 2 * start;
      int16_t u[2 * SPAN], v[2 * SPAN];
      spread(u_plane + near * across, u_plane + far * across, start, count, across, coding->has_chroma_on_left, u);
      spread(v_plane + near * across, v_plane + far * across, start, count, across, coding->has_chroma_on_left, v);
      colour(planes + first, u, v, 2 * count, *coding, target + 4 * first);
    }
  }
}

void flipd_from_planes(const uint8_t *planes, size_t width, size_t height, flipd_plane_coding coding, uint8_t *target) {
  from_planes(planes, width, height, &coding, target);
}
