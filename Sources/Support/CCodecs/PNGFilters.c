// PNG's row filters. `PNGCompressor` chooses among them.
#include <string.h>

#include "CCodecs.h"
#include "RGBPacking.h"

/// A span is read together with the pixel to its left.
enum { MOST_CHANNELS = 4, SPAN_SIZE = (1 + FLIPD_PNG_LONGEST_SPAN) * MOST_CHANNELS };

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

VECTORIZED void filter_span(flipd_image image, size_t left, size_t y, size_t count, size_t channels,
                            flipd_png_filter filter, uint8_t *restrict target) {
  uint8_t row[SPAN_SIZE], above[SPAN_SIZE];
  read_span(image, left, y, count, channels, row);
  if (y > 0)
    read_span(image, left, y - 1, count, channels, above);
  else
    memset(above, 0, (1 + count) * channels);
  // In both spans, the byte `i` is the left neighbour of the byte `channels + i`.
  size_t size = count * channels;
  switch (filter) {
  case FLIPD_PNG_SUB:
    for (size_t i = 0; i < size; i++) target[i] = row[channels + i] - row[i];
    break;
  case FLIPD_PNG_UP:
    for (size_t i = 0; i < size; i++) target[i] = row[channels + i] - above[channels + i];
    break;
  case FLIPD_PNG_AVERAGE:
    for (size_t i = 0; i < size; i++) target[i] = row[channels + i] - (row[i] + above[channels + i]) / 2;
    break;
  case FLIPD_PNG_PAETH:
    for (size_t i = 0; i < size; i++) target[i] = row[channels + i] - paeth(row[i], above[channels + i], above[i]);
    break;
  }
}

/// A byte costs about the logarithm of its distance from 0. The bit that every byte costs is left out.
VECTORIZED uint32_t estimate_bits(const uint8_t *bytes, size_t count) {
  uint32_t bits = 0;
  for (size_t i = 0; i < count; i++) {
    uint8_t size = bytes[i] <= INT8_MAX ? bytes[i] : -bytes[i];
    bits += (uint8_t)((size > 0) + (size > 1) + (size > 2) + (size > 4) + (size > 8) + (size > 16) + (size > 32));
  }
  return bits;
}

void flipd_png_filter_span(flipd_image image, size_t left, size_t y, size_t count, size_t channels,
                           flipd_png_filter filter, uint8_t *target) {
  filter_span(image, left, y, count, channels, filter, target);
}

uint32_t flipd_png_estimate_bits(const uint8_t *bytes, size_t count) { return estimate_bits(bytes, count); }
