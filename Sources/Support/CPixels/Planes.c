// Planar 4:2:0 to pixels, with chroma interpolated. It uses only integers, so every instruction set gives the same bytes.
#include "CPixels.h"
#include "Vectors.h"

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

/// The farther of the two rows of chroma between which a row of pixels lies.
INLINE size_t far_row(size_t y, size_t down) {
  size_t near = y / 2;
  return y % 2 ? (near + 1 < down ? near + 1 : near) : (near ? near - 1 : near);
}

VECTORIZED void from_planes(const uint8_t *planes, size_t width, size_t height, const flipd_plane_coding *coding,
                            uint8_t *target) {
  const size_t across = width / 2, down = height / 2;
  const uint8_t *u_plane = planes + width * height, *v_plane = u_plane + across * down;
  for (size_t y = 0; y < height; y++) {
    size_t near = y / 2, far = far_row(y, down);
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

/// A sample of ten bits has two more than a byte, and a step of the table of light two more again.
enum { DEEP_BITS = 2, DEEP_MASK = 1023, STEP_BITS = 2, SIXTEENTH_BITS = 4 };

INLINE int16_t within(int32_t value, int32_t highest) { return value < 0 ? 0 : value > highest ? highest : value; }

/// As `spread`, but in sixteenths of a sample of ten bits.
INLINE void spread_deep(const uint16_t *near, const uint16_t *far, size_t start, size_t count, size_t width,
                        bool is_on_left, int16_t *restrict target) {
  const int16_t neutral = 4 * (NEUTRAL << DEEP_BITS);
  int16_t mixed[SPAN + 2];
  size_t before = start ? start - 1 : 0, after = start + count < width ? start + count : width - 1;
  mixed[0] = 3 * near[before] + far[before] - neutral;
  for (size_t i = 0; i < count; i++) mixed[i + 1] = 3 * near[start + i] + far[start + i] - neutral;
  mixed[count + 1] = 3 * near[after] + far[after] - neutral;

  const int16_t from_left = is_on_left ? 0 : 1, from_right = is_on_left ? 2 : 1;
  for (size_t i = 0; i < count; i++) {
    target[2 * i] = mixed[i + 1] * (4 - from_left) + mixed[i] * from_left;
    target[2 * i + 1] = mixed[i + 1] * (4 - from_right) + mixed[i + 2] * from_right;
  }
}

/// Looking up has loops of its own, so that the arithmetic between them is done in vectors.
INLINE void colour_deep(const uint16_t *restrict luma, const int16_t *restrict u, const int16_t *restrict v,
                        size_t count, flipd_plane_coding coding, const int16_t *restrict light,
                        const int16_t *restrict matrix, const uint8_t *restrict levels, uint8_t *restrict target) {
  const int shift = FLIPD_PLANE_WEIGHT_BITS + SIXTEENTH_BITS - STEP_BITS;
  int16_t red[2 * SPAN], green[2 * SPAN], blue[2 * SPAN];
  for (size_t i = 0; i < count; i++) {
    int16_t above_black = ((luma[i] & DEEP_MASK) - (coding.black << DEEP_BITS)) * (1 << SIXTEENTH_BITS);
    int32_t grey = above_black * coding.luma + (1 << (shift - 1));
    red[i] = within((grey + v[i] * coding.red_from_v) >> shift, FLIPD_DEEP_STEPS - 1);
    green[i] = within((grey + u[i] * coding.green_from_u + v[i] * coding.green_from_v) >> shift, FLIPD_DEEP_STEPS - 1);
    blue[i] = within((grey + u[i] * coding.blue_from_u) >> shift, FLIPD_DEEP_STEPS - 1);
  }
  for (size_t i = 0; i < count; i++) {
    red[i] = light[red[i]];
    green[i] = light[green[i]];
    blue[i] = light[blue[i]];
  }
  const int32_t half = 1 << (FLIPD_MATRIX_BITS - 1), white = 1 << FLIPD_LIGHT_BITS;
  for (size_t i = 0; i < count; i++) {
    int16_t r = red[i], g = green[i], b = blue[i];
    red[i] = within((matrix[0] * r + matrix[1] * g + matrix[2] * b + half) >> FLIPD_MATRIX_BITS, white);
    green[i] = within((matrix[3] * r + matrix[4] * g + matrix[5] * b + half) >> FLIPD_MATRIX_BITS, white);
    blue[i] = within((matrix[6] * r + matrix[7] * g + matrix[8] * b + half) >> FLIPD_MATRIX_BITS, white);
  }
  for (size_t i = 0; i < count; i++) {
    target[4 * i] = levels[blue[i]];
    target[4 * i + 1] = levels[green[i]];
    target[4 * i + 2] = levels[red[i]];
    target[4 * i + 3] = 255;
  }
}

VECTORIZED void from_deep_planes(const uint16_t *planes, size_t width, size_t height, const flipd_plane_coding *coding,
                                 const int16_t *light, const int16_t *matrix, const uint8_t *levels, uint8_t *target) {
  const size_t across = width / 2, down = height / 2;
  const uint16_t *u_plane = planes + width * height, *v_plane = u_plane + across * down;
  for (size_t y = 0; y < height; y++) {
    size_t near = y / 2 * across, far = far_row(y, down) * across;
    for (size_t start = 0; start < across; start += SPAN) {
      size_t count = across - start < SPAN ? across - start : SPAN, first = y * width + 2 * start;
      int16_t u[2 * SPAN], v[2 * SPAN];
      spread_deep(u_plane + near, u_plane + far, start, count, across, coding->has_chroma_on_left, u);
      spread_deep(v_plane + near, v_plane + far, start, count, across, coding->has_chroma_on_left, v);
      colour_deep(planes + first, u, v, 2 * count, *coding, light, matrix, levels, target + 4 * first);
    }
  }
}

void flipd_from_deep_planes(const uint16_t *planes, size_t width, size_t height, flipd_plane_coding coding,
                            const int16_t *light, const int16_t *matrix, const uint8_t *levels, uint8_t *target) {
  from_deep_planes(planes, width, height, &coding, light, matrix, levels, target);
}
