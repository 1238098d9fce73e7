#include "CPixels.h"

#include <string.h>

// The loops are written so that the compiler vectorizes them, once for each instruction set named here.
#if defined(__x86_64__)
#define VECTORIZED __attribute__((target_clones("avx2", "ssse3", "default"))) static
#else
#define VECTORIZED static
#endif

typedef uint8_t Bytes __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint8_t WideBytes __attribute__((vector_size(32), aligned(1), may_alias));
typedef uint32_t Pixel __attribute__((aligned(1), may_alias));

VECTORIZED void from_rgb(const uint8_t *restrict source, uint8_t *restrict target, size_t count) {
  const Bytes opaque = ~(Bytes){0};
  size_t i = 0;
  for (; i + 6 <= count; i += 4)
    *(Bytes *)(target + 4 * i) = __builtin_shufflevector(*(const Bytes *)(source + 3 * i), opaque, 2, 1, 0, 16, 5, 4,
                                                         3, 16, 8, 7, 6, 16, 11, 10, 9, 16);
  for (; i < count; i++)
    ((Pixel *)target)[i] = 0xff000000u | source[3 * i] << 16 | source[3 * i + 1] << 8 | source[3 * i + 2];
}

VECTORIZED void to_rgb(const uint8_t *restrict source, uint8_t *restrict target, size_t count) {
  size_t i = 0;
  // Each store runs eight bytes over, which the next pixels then cover.
  for (; i + 11 <= count; i += 8) {
    WideBytes eight = *(const WideBytes *)(source + 4 * i);
    __builtin_prefetch(target + 3 * i + 1024, 1);
    *(WideBytes *)(target + 3 * i) =
        __builtin_shufflevector(eight, eight, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 18, 17, 16, 22, 21, 20, 26, 25,
                                24, 30, 29, 28, -1, -1, -1, -1, -1, -1, -1, -1);
  }
  for (; i < count; i++)
    for (int channel = 0; channel < 3; channel++) target[3 * i + channel] = source[4 * i + 2 - channel];
}

static inline uint32_t times(uint32_t value, uint32_t alpha) {
  uint32_t product = value * alpha + 128;
  return (product + (product >> 8)) >> 8;
}

VECTORIZED void premultiply(const Pixel *restrict source, Pixel *restrict target, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t p = source[i], a = p >> 24;
    target[i] = a << 24 | times(p & 255, a) << 16 | times(p >> 8 & 255, a) << 8 | times(p >> 16 & 255, a);
  }
}

static inline uint32_t scaled(int32_t value, float factor) {
  int32_t result = (int32_t)(value * factor + 0.5f);
  return result > 255 ? 255 : result;
}

VECTORIZED void unpremultiply(const Pixel *restrict source, Pixel *restrict target, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t p = source[i];
    int32_t a = p >> 24;
    float factor = 255.0f / (a ? a : 1);
    uint32_t color = scaled(p & 255, factor) << 16 | scaled(p >> 8 & 255, factor) << 8 | scaled(p >> 16 & 255, factor);
    target[i] = a ? (p & 0xff000000u) | color : 0;
  }
}

typedef uint32_t Four __attribute__((vector_size(16), aligned(1), may_alias));

VECTORIZED void transpose(const Pixel *restrict source, size_t width, size_t height, Pixel *restrict target) {
  size_t wide = width & ~(size_t)3, tall = height & ~(size_t)3;
  for (size_t x = 0; x < wide; x += 4)
    for (size_t y = 0; y < tall; y += 4) {
      const Pixel *from = source + y * width + x;
      Pixel *to = target + x * height + y;
      Four a = *(const Four *)from, b = *(const Four *)(from + width);
      Four c = *(const Four *)(from + 2 * width), d = *(const Four *)(from + 3 * width);
      Four ab0 = __builtin_shufflevector(a, b, 0, 4, 1, 5), ab1 = __builtin_shufflevector(a, b, 2, 6, 3, 7);
      Four cd0 = __builtin_shufflevector(c, d, 0, 4, 1, 5), cd1 = __builtin_shufflevector(c, d, 2, 6, 3, 7);
      *(Four *)to = __builtin_shufflevector(ab0, cd0, 0, 1, 4, 5);
      *(Four *)(to + height) = __builtin_shufflevector(ab0, cd0, 2, 3, 6, 7);
      *(Four *)(to + 2 * height) = __builtin_shufflevector(ab1, cd1, 0, 1, 4, 5);
      *(Four *)(to + 3 * height) = __builtin_shufflevector(ab1, cd1, 2, 3, 6, 7);
    }
  for (size_t y = 0; y < height; y++)
    for (size_t x = y < tall ? wide : 0; x < width; x++) target[x * height + y] = source[y * width + x];
}

// Ties go up and down by turns, so that a chain of halvings does not brighten.
VECTORIZED void halve_down(const uint8_t *upper, const uint8_t *lower, uint8_t *restrict target, size_t count) {
  for (size_t i = 0; i < 4 * count; i++) {
    uint16_t sum = upper[i] + lower[i];
    target[i] = (sum + (sum >> 1 & 1)) >> 1;
  }
}

static inline uint32_t mean(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  const uint32_t lanes = 0x00ff00ff, ones = 0x00010001;
  uint32_t sum = (a & lanes) + (b & lanes) + (c & lanes) + (d & lanes);
  return (sum + ones + (sum >> 2 & ones)) >> 2 & lanes;
}

VECTORIZED void halve_both(const Pixel *upper, const Pixel *lower, Pixel *restrict target, size_t count) {
  for (size_t i = 0; i < count / 2; i++) {
    uint32_t a = upper[2 * i], b = upper[2 * i + 1], c = lower[2 * i], d = lower[2 * i + 1];
    target[i] = mean(a, b, c, d) | mean(a >> 8, b >> 8, c >> 8, d >> 8) << 8;
  }
  if (count % 2) halve_down((const uint8_t *)(upper + count - 1), (const uint8_t *)(lower + count - 1),
                            (uint8_t *)(target + count / 2), 1);
}

// The first pass keeps four bits of fraction.
VECTORIZED void soften_down(const uint8_t *above, const uint8_t *middle, const uint8_t *below, long count,
                            int weight, int16_t *restrict target) {
  for (long i = 0; i < 4 * count; i++) {
    int16_t bend = (above[i] + below[i] - 2 * middle[i]) * 32;
    target[i] = middle[i] * 16 + (int16_t)((bend * (int16_t)(weight * 128)) >> 16);
  }
}

VECTORIZED void soften_across(const int16_t *source, long count, int weight, uint8_t *restrict target) {
  for (long i = 0; i < 4 * count; i++) {
    int16_t bend = (source[i] + source[i + 8] - 2 * source[i + 4]) * 2;
    int16_t value = (int16_t)(source[i + 4] + 8 + (int16_t)((bend * (int16_t)(weight * 128)) >> 16)) >> 4;
    target[i] = value < 0 ? 0 : value > 255 ? 255 : value;
  }
}

static inline uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

VECTORIZED void keep_within_alpha(Pixel *pixels, long count) {
  for (long i = 0; i < count; i++) {
    uint32_t p = pixels[i], a = p >> 24;
    pixels[i] = a << 24 | least(p >> 16 & 255, a) << 16 | least(p >> 8 & 255, a) << 8 | least(p & 255, a);
  }
}

void flipd_soften(const uint8_t *above, const uint8_t *middle, const uint8_t *below, long width, long start,
                  long count, int across, int down, int16_t *scratch, uint8_t *target) {
  long origin = start - 1, end = start + count + 1;
  long first = origin < 0 ? 0 : origin, last = end > width ? width : end;
  soften_down(above + 4 * first, middle + 4 * first, below + 4 * first, last - first, down,
              scratch + 4 * (first - origin));
  for (long x = origin; x < first; x++) memcpy(scratch + 4 * (x - origin), scratch + 4 * (first - origin), 8);
  for (long x = last; x < end; x++) memcpy(scratch + 4 * (x - origin), scratch + 4 * (last - 1 - origin), 8);
  soften_across(scratch, count, across, target);
  if (across < 0 || down < 0) keep_within_alpha((Pixel *)target, count);
}

void flipd_from_rgb(const uint8_t *source, uint8_t *target, size_t count) { from_rgb(source, target, count); }
void flipd_to_rgb(const uint8_t *source, uint8_t *target, size_t count) { to_rgb(source, target, count); }

void flipd_from_straight_rgba(const uint8_t *source, uint8_t *target, size_t count) {
  premultiply((const Pixel *)source, (Pixel *)target, count);
}

void flipd_to_straight_rgba(const uint8_t *source, uint8_t *target, size_t count) {
  unpremultiply((const Pixel *)source, (Pixel *)target, count);
}

void flipd_transpose(const uint8_t *source, size_t width, size_t height, uint8_t *target) {
  transpose((const Pixel *)source, width, height, (Pixel *)target);
}

void flipd_halve_down(const uint8_t *upper, const uint8_t *lower, uint8_t *target, size_t count) {
  halve_down(upper, lower, target, count);
}

void flipd_halve_both(const uint8_t *upper, const uint8_t *lower, uint8_t *target, size_t count) {
  halve_both((const Pixel *)upper, (const Pixel *)lower, (Pixel *)target, count);
}
