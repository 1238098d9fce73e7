// Filters a PNG's rows, and deflates them in bands that stay in the cache.
#include <stdlib.h>
#include <string.h>

#include "CCodecs.h"
#include "Deflater.h"
#include "RGBPacking.h"

typedef enum { FILTER_SUB = 1, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH } Filter;

/// The filter is chosen anew, by trying each, after this many rows.
enum { ROWS_PER_CHOICE = 16 };

/// The rows on which the deflater tries its settings.
enum { SAMPLED_ROWS = 8 };

/// A row is filtered in spans of this many pixels, so that memory does not grow with its length.
enum { SPAN = 2048, MOST_CHANNELS = 4, SPAN_SIZE = (1 + SPAN) * MOST_CHANNELS, BAND_SIZE = 256 << 10 };

/// Copies the pixel before `left`, which is zero at a row's start, and `count` more.
INLINE void read_span(flipd_image image, size_t left, size_t y, size_t count, size_t channels, uint8_t *span) {
  const uint8_t *source = image.bytes + y * image.stride + left * image.channels;
  *(Word *)span = left ? *(const Word *)(source - image.channels) : 0;
  if (channels == image.channels)
    memcpy(span + channels, source, count * channels);
  else
    pack_rgb(source, ORDER_RGBA, span + channels, count);
}

INLINE uint8_t distance(uint8_t a, uint8_t b) { return (a > b ? a : b) - (a > b ? b : a); }

/// PNG's Paeth predictor, arranged so that no value needs more than a byte.
INLINE uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
  uint8_t from_left = distance(above, corner);
  uint8_t from_above = distance(left, corner);
  // With both neighbours on one side of the corner, the corner is never nearer than they are.
  uint8_t from_corner = (left >= corner) == (above >= corner) ? UINT8_MAX : distance(from_left, from_above);
  uint8_t nearer = from_left <= from_above ? left : above;
  uint8_t least = from_left <= from_above ? from_left : from_above;
  return least <= from_corner ? nearer : corner;
}

/// Writes `count` filtered pixels of the row `y`. In the two spans, `i` is the left neighbour of `channels + i`.
VECTORIZED void filter_span(flipd_image image, size_t left, size_t y, size_t count, size_t channels, Filter filter,
                            uint8_t *restrict target) {
  uint8_t row[SPAN_SIZE], above[SPAN_SIZE];
  read_span(image, left, y, count, channels, row);
  if (y > 0)
    read_span(image, left, y - 1, count, channels, above);
  else
    memset(above, 0, (1 + count) * channels);
  size_t size = count * channels;
  switch (filter) {
  case FILTER_SUB:
    for (size_t i = 0; i < size; i++) target[i] = row[channels + i] - row[i];
    break;
  case FILTER_UP:
    for (size_t i = 0; i < size; i++) target[i] = row[channels + i] - above[channels + i];
    break;
  case FILTER_AVERAGE:
    for (size_t i = 0; i < size; i++) target[i] = row[channels + i] - (row[i] + above[channels + i]) / 2;
    break;
  case FILTER_PAETH:
    for (size_t i = 0; i < size; i++) target[i] = row[channels + i] - paeth(row[i], above[channels + i], above[i]);
    break;
  }
}

/// About the bits that filtered bytes will take, beyond the first of each: the logarithm of their distance from 0.
VECTORIZED uint32_t cost_of(const uint8_t *bytes, size_t count) {
  uint32_t cost = 0;
  for (size_t i = 0; i < count; i++) {
    uint8_t size = bytes[i] <= INT8_MAX ? bytes[i] : -bytes[i];
    cost += (uint8_t)((size > 0) + (size > 1) + (size > 2) + (size > 4) + (size > 8) + (size > 16) + (size > 32));
  }
  return cost;
}

/// The best filter for the middle of a row.
static Filter choose_filter(flipd_image image, size_t y, size_t channels) {
  uint8_t filtered[SPAN_SIZE];
  size_t count = image.width < SPAN ? image.width : SPAN;
  Filter best = FILTER_PAETH;
  uint32_t least = UINT32_MAX;
  for (Filter filter = FILTER_PAETH; filter >= FILTER_SUB; filter--) {
    filter_span(image, (image.width - count) / 2, y, count, channels, filter, filtered);
    uint32_t cost = cost_of(filtered, count * channels);
    if (cost >= least) continue;
    least = cost;
    best = filter;
  }
  return best;
}

static bool compress_rows(flipd_image image, size_t channels, uint8_t *band, Deflater *deflater) {
  Filter filter = FILTER_PAETH;
  size_t used = 0;
  for (size_t y = 0; y < image.height; y++) {
    size_t middle = y + ROWS_PER_CHOICE / 2;
    if (y % ROWS_PER_CHOICE == 0 && middle < image.height) filter = choose_filter(image, middle, channels);
    for (size_t left = 0; left < image.width; left += SPAN) {
      if (used + SPAN_SIZE > BAND_SIZE) {
        if (!flipd_deflater_add(deflater, band, used, false)) return false;
        used = 0;
      }
      if (left == 0) band[used++] = (uint8_t)filter;
      size_t count = image.width - left < SPAN ? image.width - left : SPAN;
      filter_span(image, left, y, count, channels, filter, band + used);
      used += count * channels;
    }
  }
  return flipd_deflater_add(deflater, band, used, true);
}

/// Filters the middles of a few rows, spread over the image, and returns the bytes that they take.
static size_t take_sample(flipd_image image, size_t channels, uint8_t *sample) {
  size_t count = image.width < SPAN ? image.width : SPAN;
  size_t step = image.height / SAMPLED_ROWS + 1;
  size_t used = 0;
  for (size_t y = step / 2; y < image.height; y += step) {
    filter_span(image, (image.width - count) / 2, y, count, channels, FILTER_PAETH, sample + used);
    used += count * channels;
  }
  return used;
}

bool flipd_png_compress(flipd_image image, size_t channels, flipd_png_effort effort, flipd_sink sink) {
  uint8_t *band = malloc(BAND_SIZE);
  if (!band) return false;
  Deflater *deflater = flipd_deflater_create(effort, band, take_sample(image, channels, band), sink);
  bool succeeded = deflater && compress_rows(image, channels, band, deflater);
  free(band);
  flipd_deflater_destroy(deflater);
  return succeeded;
}
