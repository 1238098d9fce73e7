#include "Palette.h"

#include <stdlib.h>
#include <string.h>

/// Up to this difference in each channel, a squared distance fits in 16 bits.
enum { DIFFERENCE_CAP = 147 };

INLINE uint16_t capped_square(int16_t difference) {
  int16_t size = difference < 0 ? -difference : difference;
  uint16_t capped = size < DIFFERENCE_CAP ? size : DIFFERENCE_CAP;
  return capped * capped;
}

/// Compares in 16 bits, which vectorizes well, and searches again in full only if no colour is within the cap.
VECTORIZED int search(const flipd_palette *palette, uint32_t color) {
  int16_t red = red_of(color), green = green_of(color), blue = blue_of(color);
  uint16_t distances[PALETTE_SIZE];
  uint16_t least = UINT16_MAX, found = PALETTE_SIZE;
  for (int i = 0; i < PALETTE_SIZE; i++) {
    distances[i] = capped_square(palette->red[i] - red) + capped_square(palette->green[i] - green) +
                   capped_square(palette->blue[i] - blue);
    least = distances[i] < least ? distances[i] : least;
  }
  if (least < DIFFERENCE_CAP * DIFFERENCE_CAP) {
    for (uint16_t i = 0; i < PALETTE_SIZE; i++) {
      uint16_t index = distances[i] == least ? i : PALETTE_SIZE;
      found = index < found ? index : found;
    }
    return found;
  }
  int best = 0;
  for (int i = 1; i < palette->count; i++)
    if (squared_distance(palette->colors[i], color) < squared_distance(palette->colors[best], color)) best = i;
  return best;
}

int flipd_palette_search(const flipd_palette *palette, uint32_t color) { return search(palette, color); }

flipd_palette *flipd_palette_create(void) {
  flipd_palette *palette = malloc(sizeof(flipd_palette));
  if (!palette) return NULL;
  memset(palette, 0, offsetof(flipd_palette, cache));
  for (int i = 0; i < PALETTE_SIZE; i++) palette->red[i] = UNUSED_RED;
  return palette;
}

void flipd_palette_set(flipd_palette *palette, int index, uint32_t color) {
  palette->colors[index] = color;
  palette->red[index] = red_of(color);
  palette->green[index] = green_of(color);
  palette->blue[index] = blue_of(color);
}

void flipd_palette_append(flipd_palette *palette, uint32_t color) {
  flipd_palette_set(palette, palette->count++, color);
}

void flipd_palette_append_exact(flipd_palette *palette, uint32_t color) {
  palette->exact[slot_of(color, palette->exact, EXACT_BITS)] = color;
  flipd_palette_append(palette, color);
  palette->exact_count = palette->count;
}

void flipd_palette_prepare_cache(flipd_palette *palette, int ignored_bits) {
  palette->search_mask = (255u >> ignored_bits << ignored_bits) * EACH_CHANNEL;
  // An entry is never empty: each starts as the answer for black.
  uint32_t black = (uint32_t)search(palette, 0) << INDEX_SHIFT;
  for (size_t i = 0; i < 1 << CACHE_BITS; i++) palette->cache[i] = black;
}

void flipd_palette_destroy(flipd_palette *palette) { free(palette); }
int flipd_palette_count(const flipd_palette *palette) { return palette->count; }
int flipd_palette_exact_count(const flipd_palette *palette) { return palette->exact_count; }
bool flipd_palette_is_exact(const flipd_palette *palette, uint32_t color) { return is_exact(palette, color); }
uint32_t flipd_palette_color(const flipd_palette *palette, int index) { return palette->colors[index]; }

int flipd_palette_bits(const flipd_palette *palette) {
  enum { LEAST_CODE_SIZE = 2 };
  int bits = LEAST_CODE_SIZE;
  while (1 << bits <= palette->count) bits++;
  return bits;
}
