// Converts RGB to planar 4:2:0, with each chroma sample in the middle of its four pixels.
//
// Videos and opaque WebPs both start from these planes, and libwebp's own conversion is slow. It uses only integers, so
// every instruction set gives the same bytes.
#include <string.h>

#include "CCodecs.h"
#include "RGBPacking.h"

/// The weights of red, green and blue, in units of 2^-WEIGHT_BITS. Those of chroma sum to 0, so that grey stays grey.
typedef struct {
  int16_t luma[3], blue[3], red[3];
  /// Whether chroma keeps more detail than a mean would. In a WebP, that costs more bytes than it is worth.
  bool sharpens_chroma;
} Matrix;

enum { WEIGHT_BITS = 15 };

/// Levels of the limited range.
enum { BLACK = 16, NEUTRAL = 128, LEAST_CHROMA = 16, MOST_CHROMA = 240 };

static const Matrix BT709 = {{5983, 20127, 2032}, {-3298, -11094, 14392}, {14392, -13072, -1320}, true};
static const Matrix BT601 = {{8414, 16519, 3208}, {-4857, -9535, 14392}, {14392, -12051, -2341}, false};

/// Rows are converted in spans that stay in the cache, each with a margin for the chroma filter.
enum { SPAN = 512, MARGIN = 2 };

typedef struct {
  uint32_t pixels[SPAN + 2 * MARGIN];
} Span;

/// Reads `count` pixels from `left`, and their margins. Those beyond the image repeat its edge.
INLINE void read_span(flipd_image image, size_t left, size_t y, size_t count, Span *span) {
  const uint8_t *row = image.bytes + (y < image.height ? y : image.height - 1) * image.stride;
  size_t start = left ? left - MARGIN : 0;
  size_t end = left + count + MARGIN < image.width ? left + count + MARGIN : image.width;
  uint32_t *target = span->pixels + (left ? 0 : MARGIN);
  if (image.channels == 3)
    unpack_rgb(row + 3 * start, (uint8_t *)target, ORDER_RGBA, end - start);
  else
    memcpy(target, row + 4 * start, 4 * (end - start));
  for (uint32_t *p = span->pixels; p < target; p++) *p = target[0];
  for (uint32_t *p = target + (end - start); p < span->pixels + count + 2 * MARGIN; p++) *p = p[-1];
}

/// Weighs channels that are each the sum of 2^`sum_bits` pixels, and rounds.
INLINE int weigh(uint32_t red_blue, uint32_t green_alpha, const int16_t weights[3], int offset, int sum_bits) {
  int bits = WEIGHT_BITS + sum_bits;
  int16_t red = red_blue, green = green_alpha, blue = red_blue >> 16;
  int sum = red * weights[0] + green * weights[1] + blue * weights[2];
  return (sum + (offset << bits) + (1 << (bits - 1))) >> bits;
}

INLINE void write_luma(const uint32_t *restrict pixels, size_t count, const Matrix *matrix, uint8_t *restrict luma) {
  for (size_t i = 0; i < count; i++)
    luma[i] = weigh(even_channels(pixels[i]), odd_channels(pixels[i]), matrix->luma, BLACK, 0);
}

INLINE void write_alpha(const uint32_t *restrict pixels, size_t count, uint8_t *restrict alpha) {
  for (size_t i = 0; i < count; i++) alpha[i] = pixels[i] >> ALPHA_SHIFT;
}

/// Filters with [-1, 9, 9, -1] around a pair of columns, or else with [8, 8]. A bias stops one half of the word from
/// borrowing from the other. It is the same in all channels, so it adds no chroma.
INLINE uint32_t filter_columns(const uint32_t *pair, bool sharpens_chroma) {
  if (!sharpens_chroma) return 8 * (pair[0] + pair[1]);
  const uint32_t bias = 4 * 255 * EACH_HALF;
  return 9 * (pair[0] + pair[1]) + bias - pair[-1] - pair[2];
}

INLINE void write_chroma(const Span *upper, const Span *lower, size_t count, const Matrix *matrix,
                         uint8_t *restrict blue, uint8_t *restrict red) {
  uint32_t red_blue[SPAN + 2 * MARGIN], green_alpha[SPAN + 2 * MARGIN];
  for (size_t i = 0; i < count + 2 * MARGIN; i++) {
    red_blue[i] = even_channels(upper->pixels[i]) + even_channels(lower->pixels[i]);
    green_alpha[i] = odd_channels(upper->pixels[i]) + odd_channels(lower->pixels[i]);
  }
  // Two rows of a filter that sums to 16.
  const int sum_bits = 5;
  for (size_t i = 0; i < count / 2; i++) {
    uint32_t red_blue_sum = filter_columns(red_blue + MARGIN + 2 * i, matrix->sharpens_chroma);
    uint32_t green_alpha_sum = filter_columns(green_alpha + MARGIN + 2 * i, matrix->sharpens_chroma);
    int blue_chroma = weigh(red_blue_sum, green_alpha_sum, matrix->blue, NEUTRAL, sum_bits);
    int red_chroma = weigh(red_blue_sum, green_alpha_sum, matrix->red, NEUTRAL, sum_bits);
    blue[i] = clamped(blue_chroma, LEAST_CHROMA, MOST_CHROMA);
    red[i] = clamped(red_chroma, LEAST_CHROMA, MOST_CHROMA);
  }
}

INLINE void convert(flipd_image image, flipd_planes planes, const Matrix *matrix) {
  size_t width = image.width + image.width % 2;
  for (size_t y = 0; y < image.height; y += 2) {
    for (size_t left = 0; left < width; left += SPAN) {
      size_t count = width - left < SPAN ? width - left : SPAN;
      Span spans[2];
      for (size_t row = 0; row < 2; row++) {
        size_t place = (y + row) * width + left;
        read_span(image, left, y + row, count, &spans[row]);
        write_luma(spans[row].pixels + MARGIN, count, matrix, planes.luma + place);
        if (planes.alpha) write_alpha(spans[row].pixels + MARGIN, count, planes.alpha + place);
      }
      size_t place = y / 2 * (width / 2) + left / 2;
      write_chroma(&spans[0], &spans[1], count, matrix, planes.blue + place, planes.red + place);
    }
  }
}

VECTORIZED void to_video(flipd_image image, flipd_planes planes) { convert(image, planes, &BT709); }
VECTORIZED void to_webp(flipd_image image, flipd_planes planes) { convert(image, planes, &BT601); }

void flipd_to_video_yuv(flipd_image image, flipd_planes planes) { to_video(image, planes); }
void flipd_to_webp_yuv(flipd_image image, flipd_planes planes) { to_webp(image, planes); }
