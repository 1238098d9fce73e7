// Counts the colours that a GIF's frames have to write.
#pragma once
#include <string.h>

#include "Palette.h"

/// The table of slots has room to spare for the most samples.
enum { CENSUS_BITS = 17, MOST_SAMPLES = 1 << (CENSUS_BITS - 2) };

typedef struct {
  uint32_t color;
  /// The samples of this colour, and those of them that lay in a flat area.
  uint32_t count, flat_count;
} Tally;

typedef struct {
  size_t tally_count, sample_count;
  /// The index of each colour's tally plus 1, at its hash or in the next free slot.
  uint16_t slots[1 << CENSUS_BITS];
  Tally tallies[UINT16_MAX];
} Census;

/// This many equal pixels in a row are a flat area.
enum { FLAT_RUN = 8 };

INLINE bool starts_flat(const uint32_t *pixels, size_t count) {
  return count >= FLAT_RUN && memcmp(pixels, pixels + 1, (FLAT_RUN - 1) * sizeof *pixels) == 0;
}

/// Lists every colour, and returns their number. It gives up, with `most + 1`, as soon as there are more.
int flipd_list_colors(const flipd_gif_frame *frames, size_t count, int most, uint32_t colors[PALETTE_SIZE]);

/// Takes about `samples` of them, spread evenly.
void flipd_take_census(const flipd_gif_frame *frames, size_t count, size_t samples, Census *census);
