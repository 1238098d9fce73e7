// A GIF's colours, and the search for the nearest of them. `PaletteChooser` chooses the colours.
//
// Every written pixel needs a search, so the colours are also stored by channel for vector code, and past searches are
// cached. The row kernel inlines the look-up, which is why this is C. A look-up writes to the cache, so a palette is
// for one thread at a time.
#pragma once
#include "CCodecs.h"
#include "Vectors.h"

/// The cache has 2^CACHE_BITS slots, and the set of exact colours has 2^EXACT_BITS.
enum { PALETTE_SIZE = 256, CACHE_BITS = 16, EXACT_BITS = 12 };

/// Where an entry of the cache has its index.
enum { INDEX_SHIFT = 24 };

/// Multiplying a level by this puts it in red, green and blue.
enum { EACH_CHANNEL = 0x010101 };

/// An unused entry's red. It is so far from any real level that no search finds the entry.
enum { UNUSED_RED = 1000 };

struct flipd_palette {
  int count;
  /// The first colours are exact: they are those of flat areas, and are never dithered.
  int exact_count;
  uint32_t colors[PALETTE_SIZE];
  /// The same colours by channel, for the search.
  int16_t red[PALETTE_SIZE], green[PALETTE_SIZE], blue[PALETTE_SIZE];
  /// The exact colours, each at its hash or in the next free slot. A free slot is 0.
  uint32_t exact[1 << EXACT_BITS];
  /// The bits of a colour that count in the search. A coarse palette needs fewer, and then more searches are saved.
  uint32_t search_mask;
  /// Past searches: the masked colour, with its nearest index in the highest byte.
  uint32_t cache[1 << CACHE_BITS];
};

INLINE int red_of(uint32_t color) { return color & 255; }
INLINE int green_of(uint32_t color) { return color >> 8 & 255; }
INLINE int blue_of(uint32_t color) { return color >> 16 & 255; }
INLINE uint32_t color_of(int red, int green, int blue) { return OPAQUE | blue << 16 | green << 8 | red; }

INLINE int squared_distance(uint32_t a, uint32_t b) {
  int red = red_of(a) - red_of(b), green = green_of(a) - green_of(b), blue = blue_of(a) - blue_of(b);
  return red * red + green * green + blue * blue;
}

/// Fibonacci hashing.
INLINE uint32_t hash_of(uint32_t key, int bits) { return key * 0x9e3779b1u >> (32 - bits); }

/// The slot that holds an opaque colour, or the free one where it belongs. The table must have a free slot.
INLINE uint32_t slot_of(uint32_t color, const uint32_t *table, int bits) {
  uint32_t slot = hash_of(color, bits);
  while (table[slot] && table[slot] != color) slot = (slot + 1) & ((1u << bits) - 1);
  return slot;
}

INLINE bool is_exact(const flipd_palette *palette, uint32_t color) {
  return palette->exact[slot_of(color, palette->exact, EXACT_BITS)] != 0;
}

/// The middle of the colours that agree with one in the bits of `mask`, and so share a search.
INLINE uint32_t search_key(uint32_t color, uint32_t mask) {
  uint32_t dropped = ~mask & COLOR_BITS;
  return (color & mask) | (dropped & ~(dropped >> 1));
}

/// The index nearest to a colour whose highest byte is 0.
INLINE uint8_t nearest_index(flipd_palette *palette, uint32_t key) {
  uint32_t *entry = &palette->cache[hash_of(key, CACHE_BITS)];
  if (__builtin_expect((*entry & COLOR_BITS) != key, 0))
    *entry = key | (uint32_t)flipd_palette_search(palette, key) << INDEX_SHIFT;
  return *entry >> INDEX_SHIFT;
}
