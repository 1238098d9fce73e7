// Questions about whole images.
#include <string.h>

#include "CCodecs.h"
#include "Vectors.h"

VECTORIZED bool row_is_opaque(const Word *pixels, size_t count) {
  uint32_t all = ~0u;
  for (size_t i = 0; i < count; i++) all &= pixels[i];
  return all >> ALPHA_SHIFT == UINT8_MAX;
}

bool flipd_is_opaque(flipd_image image) {
  if (image.channels == 3) return true;
  for (size_t y = 0; y < image.height; y++)
    if (!row_is_opaque((const Word *)(image.bytes + y * image.stride), image.width)) return false;
  return true;
}

/// Equal bytes are skipped this many at a time.
enum { STEP = 16 };

/// The offset of the first byte that differs between `start` and `end`, or else `end`.
static size_t first_difference(const uint8_t *a, const uint8_t *b, size_t start, size_t end) {
  while (start + STEP <= end && memcmp(a + start, b + start, STEP) == 0) start += STEP;
  while (start < end && a[start] == b[start]) start++;
  return start;
}

/// The offset after the last byte that differs between `start` and `end`, or else `start`.
static size_t last_difference(const uint8_t *a, const uint8_t *b, size_t start, size_t end) {
  while (start + STEP <= end && memcmp(a + end - STEP, b + end - STEP, STEP) == 0) end -= STEP;
  while (start < end && a[end - 1] == b[end - 1]) end--;
  return end;
}

flipd_box flipd_difference(flipd_image image, flipd_image other, flipd_box area) {
  size_t start = area.left * image.channels;
  size_t end = area.right * image.channels;
  // The bytes of a row, and the rows, that are known to differ. Both ranges start empty, and only grow.
  size_t first = end, last = start;
  size_t top = 0, bottom = 0;
  for (size_t y = area.top; y < area.bottom; y++) {
    const uint8_t *a = image.bytes + y * image.stride, *b = other.bytes + y * other.stride;
    if (memcmp(a + start, b + start, end - start) == 0) continue;
    if (bottom == 0) top = y;
    bottom = y + 1;
    first = first_difference(a, b, start, first);
    last = last_difference(a, b, last, end);
  }
  if (bottom == 0) return (flipd_box){0};
  return (flipd_box){first / image.channels, top, (last + image.channels - 1) / image.channels, bottom};
}
