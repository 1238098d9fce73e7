// Transposes, halves and softens bitmaps, which is how a picture is filtered before llvmpipe samples it.
#include <string.h>

#include "CPixels.h"
#include "Vectors.h"

enum { CHANNELS = 4 };

// Transposing

/// Pixels are transposed in square blocks, of which one vector holds a row.
enum { BLOCK_SIDE = 4 };
typedef uint32_t BlockRow __attribute__((vector_size(BLOCK_SIDE * sizeof(uint32_t)), aligned(1), may_alias));

/// The strides are in pixels.
INLINE void transpose_block(const Word *source, size_t source_stride, Word *target, size_t target_stride) {
  BlockRow a = *(const BlockRow *)source;
  BlockRow b = *(const BlockRow *)(source + source_stride);
  BlockRow c = *(const BlockRow *)(source + 2 * source_stride);
  BlockRow d = *(const BlockRow *)(source + 3 * source_stride);
  BlockRow ab_left = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  BlockRow ab_right = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  BlockRow cd_left = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  BlockRow cd_right = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  *(BlockRow *)target = __builtin_shufflevector(ab_left, cd_left, 0, 1, 4, 5);
  *(BlockRow *)(target + target_stride) = __builtin_shufflevector(ab_left, cd_left, 2, 3, 6, 7);
  *(BlockRow *)(target + 2 * target_stride) = __builtin_shufflevector(ab_right, cd_right, 0, 1, 4, 5);
  *(BlockRow *)(target + 3 * target_stride) = __builtin_shufflevector(ab_right, cd_right, 2, 3, 6, 7);
}

VECTORIZED void transpose(const Word *restrict source, size_t width, size_t height, Word *restrict target) {
  size_t blocks_right = width - width % BLOCK_SIDE;
  size_t blocks_bottom = height - height % BLOCK_SIDE;
  for (size_t x = 0; x < blocks_right; x += BLOCK_SIDE)
    for (size_t y = 0; y < blocks_bottom; y += BLOCK_SIDE)
      transpose_block(source + y * width + x, width, target + x * height + y, height);
  // The pixels to the right of the whole blocks, and those below them, go one by one.
  for (size_t y = 0; y < height; y++)
    for (size_t x = y < blocks_bottom ? blocks_right : 0; x < width; x++)
      target[x * height + y] = source[y * width + x];
}

void flipd_transpose(const uint8_t *source, size_t width, size_t height, uint8_t *target) {
  transpose((const Word *)source, width, height, (Word *)target);
}

// Halving. A tie is rounded to the even level, since always rounding up would brighten a chain of halvings.

VECTORIZED void halve_down(const uint8_t *upper, const uint8_t *lower, uint8_t *restrict target, size_t count) {
  for (size_t i = 0; i < CHANNELS * count; i++) {
    uint16_t sum = upper[i] + lower[i];
    target[i] = (sum + (sum >> 1 & 1)) >> 1;
  }
}

/// Divides both halves of a word by four.
INLINE uint32_t quartered(uint32_t sums) { return even_channels((sums + EACH_HALF + (sums >> 2 & EACH_HALF)) >> 2); }

INLINE uint32_t mean_pixel(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  uint32_t even_sums = even_channels(a) + even_channels(b) + even_channels(c) + even_channels(d);
  uint32_t odd_sums = odd_channels(a) + odd_channels(b) + odd_channels(c) + odd_channels(d);
  return quartered(even_sums) | quartered(odd_sums) << 8;
}

VECTORIZED void halve_both(const Word *upper, const Word *lower, Word *restrict target, size_t count) {
  for (size_t i = 0; i < count / 2; i++)
    target[i] = mean_pixel(upper[2 * i], upper[2 * i + 1], lower[2 * i], lower[2 * i + 1]);
  if (count % 2 == 0) return;
  size_t last = count - 1;
  halve_down((const uint8_t *)(upper + last), (const uint8_t *)(lower + last), (uint8_t *)(target + last / 2), 1);
}

void flipd_halve_down(const uint8_t *upper, const uint8_t *lower, uint8_t *target, size_t count) {
  halve_down(upper, lower, target, count);
}

void flipd_halve_both(const uint8_t *upper, const uint8_t *lower, uint8_t *target, size_t count) {
  halve_both((const Word *)upper, (const Word *)lower, (Word *)target, count);
}

// Softening. [w, 256 - 2w, w] / 256 is the middle sample plus w / 256 of the second difference, which takes only one
// multiplication.

/// Between the two passes, a level is in sixteenths.
enum { FRACTION_BITS = 4, ONE_LEVEL = 1 << FRACTION_BITS };

/// difference × weight ÷ 256. The factors are scaled so that the result is the high half of a product of 16 bits by 16,
/// which is one vector instruction.
INLINE int16_t weighted(int difference, int weight) {
  return (int16_t)(difference * 2) * (int16_t)(weight * 128) >> 16;
}

VECTORIZED void soften_down(const uint8_t *above, const uint8_t *middle, const uint8_t *below, long count,
                            int weight, int16_t *restrict target) {
  for (long i = 0; i < CHANNELS * count; i++) {
    int second_difference = above[i] + below[i] - 2 * middle[i];
    target[i] = middle[i] * ONE_LEVEL + weighted(second_difference * ONE_LEVEL, weight);
  }
}

/// `source` has one more pixel at each end.
VECTORIZED void soften_across(const int16_t *source, long count, int weight, uint8_t *restrict target) {
  for (long i = 0; i < CHANNELS * count; i++) {
    int16_t middle = source[i + CHANNELS];
    int second_difference = source[i] + source[i + 2 * CHANNELS] - 2 * middle;
    int16_t level = (int16_t)(middle + ONE_LEVEL / 2 + weighted(second_difference, weight)) >> FRACTION_BITS;
    target[i] = level < 0 ? 0 : level > UINT8_MAX ? UINT8_MAX : level;
  }
}

VECTORIZED void clamp_to_alpha(Word *pixels, long count) {
  for (long i = 0; i < count; i++) {
    uint32_t pixel = pixels[i];
    uint32_t alpha = pixel >> ALPHA_SHIFT;
    uint32_t blue = lesser(pixel & 255, alpha);
    uint32_t green = lesser(pixel >> 8 & 255, alpha);
    uint32_t red = lesser(pixel >> 16 & 255, alpha);
    pixels[i] = alpha << ALPHA_SHIFT | red << 16 | green << 8 | blue;
  }
}

void flipd_soften(const uint8_t *above, const uint8_t *middle, const uint8_t *below, long width, long start,
                  long count, int across, int down, int16_t *scratch, uint8_t *target) {
  // `scratch` holds the columns from `left` to `right`. Those from `first` to `end` lie in the bitmap.
  long left = start - 1;
  long right = start + count + 1;
  long first = left < 0 ? 0 : left;
  long end = right > width ? width : right;
  int16_t *first_pixel = scratch + CHANNELS * (first - left);
  int16_t *last_pixel = scratch + CHANNELS * (end - 1 - left);
  long offset = CHANNELS * first;
  soften_down(above + offset, middle + offset, below + offset, end - first, down, first_pixel);
  const size_t pixel_size = CHANNELS * sizeof *scratch;
  for (long x = left; x < first; x++) memcpy(scratch + CHANNELS * (x - left), first_pixel, pixel_size);
  for (long x = end; x < right; x++) memcpy(scratch + CHANNELS * (x - left), last_pixel, pixel_size);
  soften_across(scratch, count, across, target);
  // A negative weight sharpens, which can push a premultiplied colour above its alpha.
  if (across < 0 || down < 0) clamp_to_alpha((Word *)target, count);
}
