// Converts a clip's frames from planar 4:2:0 to pixels, with chroma interpolated.
//
// ffmpeg's own conversions are either inexact or slow. This one uses only integers, so every instruction set gives the
// same bytes. It runs on the caller's thread.
#include "CPixels.h"
#include "Vectors.h"

/// Rows are converted in spans of this many chroma samples, which stay in the cache.
enum { SPAN = 256, NEUTRAL = 128 };
/// Samples are scaled up by this many bits before they are weighed, which leaves a colour with some bits of fraction.
enum { SAMPLE_BITS = 7, FRACTION_BITS = SAMPLE_BITS + FLIPD_PLANE_WEIGHT_BITS - 16 };

INLINE int16_t weighed(int16_t sample, int16_t weight) { return (int32_t)sample * weight >> 16; }

INLINE uint8_t to_byte(int16_t value) {
  int16_t whole = value >> FRACTION_BITS;
  return whole < 0 ? 0 : whole > 255 ? 255 : whole;
}

/// Gives each pixel of a span its chroma, from the nearer and the farther of the two rows that it lies between.
INLINE void upsample_chroma(const uint8_t *near, const uint8_t *far, size_t start, size_t count, size_t width,
                            bool is_on_left, int16_t *restrict target) {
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

INLINE void write_pixels(const uint8_t *restrict luma, const int16_t *restrict u, const int16_t *restrict v,
                         size_t count, flipd_plane_coding coding, uint8_t *restrict target) {
  // Each weighing rounds down, which one more step makes up for.
  const int16_t half = (1 << (FRACTION_BITS - 1)) + 1;
  for (size_t i = 0; i < count; i++) {
    int16_t grey = weighed((int16_t)(luma[i] - coding.black) * (1 << SAMPLE_BITS), coding.luma) + half;
    target[4 * i] = to_byte(grey + weighed(u[i], coding.blue_from_u));
    target[4 * i + 1] = to_byte(grey + weighed(u[i], coding.green_from_u) + weighed(v[i], coding.green_from_v));
    target[4 * i + 2] = to_byte(grey + weighed(v[i], coding.red_from_v));
    target[4 * i + 3] = 255;
  }
}

/// The farther of the two rows of chroma between which a row of pixels lies.
INLINE size_t far_row(size_t y, size_t chroma_height) {
  size_t near = y / 2;
  return y % 2 ? (near + 1 < chroma_height ? near + 1 : near) : (near ? near - 1 : near);
}

VECTORIZED void from_planes(const uint8_t *planes, size_t width, size_t height, const flipd_plane_coding *coding,
                            uint8_t *target) {
  const size_t chroma_width = width / 2, chroma_height = height / 2;
  const uint8_t *u_plane = planes + width * height, *v_plane = u_plane + chroma_width * chroma_height;
  for (size_t y = 0; y < height; y++) {
    size_t near = y / 2 * chroma_width, far = far_row(y, chroma_height) * chroma_width;
    for (size_t start = 0; start < chroma_width; start += SPAN) {
      size_t count = chroma_width - start < SPAN ? chroma_width - start : SPAN, first = y * width + 2 * start;
      int16_t u[2 * SPAN], v[2 * SPAN];
      upsample_chroma(u_plane + near, u_plane + far, start, count, chroma_width, coding->has_chroma_on_left, u);
      upsample_chroma(v_plane + near, v_plane + far, start, count, chroma_width, coding->has_chroma_on_left, v);
      write_pixels(planes + first, u, v, 2 * count, *coding, target + 4 * first);
    }
  }
}

void flipd_from_planes(const uint8_t *planes, size_t width, size_t height, flipd_plane_coding coding, uint8_t *target) {
  from_planes(planes, width, height, &coding, target);
}

/// A sample of ten bits has two more than a byte, and a step of the table of light two more again.
enum { EXTRA_BITS = 2, TEN_BIT_MASK = 1023, STEP_BITS = 2, SIXTEENTH_BITS = 4 };

INLINE int16_t clamped_to(int32_t value, int32_t highest) { return value < 0 ? 0 : value > highest ? highest : value; }

/// As `upsample_chroma`, but in sixteenths of a sample of ten bits.
INLINE void upsample_10_bit_chroma(const uint16_t *near, const uint16_t *far, size_t start, size_t count, size_t width,
                                   bool is_on_left, int16_t *restrict target) {
  const int16_t neutral = 4 * (NEUTRAL << EXTRA_BITS);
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

/// Table look-ups do not vectorize. They have loops of their own, so that the arithmetic between them does.
INLINE void write_10_bit_pixels(const uint16_t *restrict luma, const int16_t *restrict u, const int16_t *restrict v,
                                size_t count, flipd_plane_coding coding, const int16_t *restrict light,
                                const int16_t *restrict matrix, const uint8_t *restrict levels,
                                uint8_t *restrict target) {
  const int shift = FLIPD_PLANE_WEIGHT_BITS + SIXTEENTH_BITS - STEP_BITS;
  const int32_t last_step = FLIPD_LIGHT_STEPS - 1;
  int16_t red[2 * SPAN], green[2 * SPAN], blue[2 * SPAN];
  for (size_t i = 0; i < count; i++) {
    int16_t above_black = ((luma[i] & TEN_BIT_MASK) - (coding.black << EXTRA_BITS)) * (1 << SIXTEENTH_BITS);
    int32_t grey = above_black * coding.luma + (1 << (shift - 1));
    red[i] = clamped_to((grey + v[i] * coding.red_from_v) >> shift, last_step);
    green[i] = clamped_to((grey + u[i] * coding.green_from_u + v[i] * coding.green_from_v) >> shift, last_step);
    blue[i] = clamped_to((grey + u[i] * coding.blue_from_u) >> shift, last_step);
  }
  for (size_t i = 0; i < count; i++) {
    red[i] = light[red[i]];
    green[i] = light[green[i]];
    blue[i] = light[blue[i]];
  }
  const int32_t half = 1 << (FLIPD_MATRIX_BITS - 1), white = 1 << FLIPD_LIGHT_BITS;
  for (size_t i = 0; i < count; i++) {
    int16_t r = red[i], g = green[i], b = blue[i];
    red[i] = clamped_to((matrix[0] * r + matrix[1] * g + matrix[2] * b + half) >> FLIPD_MATRIX_BITS, white);
    green[i] = clamped_to((matrix[3] * r + matrix[4] * g + matrix[5] * b + half) >> FLIPD_MATRIX_BITS, white);
    blue[i] = clamped_to((matrix[6] * r + matrix[7] * g + matrix[8] * b + half) >> FLIPD_MATRIX_BITS, white);
  }
  for (size_t i = 0; i < count; i++) {
    target[4 * i] = levels[blue[i]];
    target[4 * i + 1] = levels[green[i]];
    target[4 * i + 2] = levels[red[i]];
    target[4 * i + 3] = 255;
  }
}

VECTORIZED void from_10_bit_planes(const uint16_t *planes, size_t width, size_t height,
                                   const flipd_plane_coding *coding, const int16_t *light, const int16_t *matrix,
                                   const uint8_t *levels, uint8_t *target) {
  const size_t chroma_width = width / 2, chroma_height = height / 2;
  const uint16_t *u_plane = planes + width * height, *v_plane = u_plane + chroma_width * chroma_height;
  for (size_t y = 0; y < height; y++) {
    size_t near = y / 2 * chroma_width, far = far_row(y, chroma_height) * chroma_width;
    for (size_t start = 0; start < chroma_width; start += SPAN) {
      size_t count = chroma_width - start < SPAN ? chroma_width - start : SPAN, first = y * width + 2 * start;
      int16_t u[2 * SPAN], v[2 * SPAN];
      upsample_10_bit_chroma(u_plane + near, u_plane + far, start, count, chroma_width, coding->has_chroma_on_left, u);
      upsample_10_bit_chroma(v_plane + near, v_plane + far, start, count, chroma_width, coding->has_chroma_on_left, v);
      write_10_bit_pixels(planes + first, u, v, 2 * count, *coding, light, matrix, levels, target + 4 * first);
    }
  }
}

void flipd_from_10_bit_planes(const uint16_t *planes, size_t width, size_t height, flipd_plane_coding coding,
                              const int16_t *light, const int16_t *matrix, const uint8_t *levels, uint8_t *target) {
  from_10_bit_planes(planes, width, height, &coding, light, matrix, levels, target);
}
