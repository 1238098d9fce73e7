// Chooses a GIF's colours: those of flat areas as they are, and the rest by libimagequant.
#include <libimagequant.h>
#include <stdlib.h>
#include <string.h>

#include "Census.h"

/// A flat colour is kept if it has one in this many samples. At most one in `KEPT_SHARE` of the colours is kept.
enum { FLAT_RARITY = 200, KEPT_SHARE = 8 };

/// A picture with up to this many colours is a drawing, and all of them are kept.
enum { MOST_DRAWN_COLORS = 64 };

/// libimagequant's quickest way has no step that runs on several threads, whose number would change the result.
enum { QUANTIZER_SPEED = 10 };

/// The gamma that libimagequant works in. Given that, it measures the bytes as they are.
static const double QUANTIZER_GAMMA = 0.5499;

/// libimagequant's time grows with its input, so samples are first merged in cubes of colour until this few are left.
enum { MOST_CLUSTERS = 1800, CLUSTER_BITS = 13 };

/// Colours added up, to take their mean.
typedef struct {
  uint32_t red, green, blue, count;
} Sum;

static void add_to(Sum *sum, const Tally *tally) {
  sum->red += red_of(tally->color) * tally->count;
  sum->green += green_of(tally->color) * tally->count;
  sum->blue += blue_of(tally->color) * tally->count;
  sum->count += tally->count;
}

static uint32_t mean_of(Sum sum) {
  uint32_t half = sum.count / 2;
  return color_of((sum.red + half) / sum.count, (sum.green + half) / sum.count, (sum.blue + half) / sum.count);
}

static void keep(flipd_palette *palette, uint32_t color) {
  if (!color || is_kept(palette, color)) return;
  palette->kept[slot_of(color, palette->kept, KEPT_BITS)] = color;
  flipd_palette_set(palette, palette->count++, color);
  palette->kept_count = palette->count;
}

static void keep_flat_colors(flipd_palette *palette, const Census *census, int most) {
  while (palette->count < most) {
    const Tally *best = NULL;
    for (const Tally *tally = census->tallies; tally < census->tallies + census->tally_count; tally++) {
      bool is_rare = tally->flat_count * FLAT_RARITY < census->sample_count;
      // A colour of which less than three quarters lie flat is a part of a photo.
      if (is_rare || tally->flat_count * 4 < tally->count * 3) continue;
      if ((!best || tally->flat_count > best->flat_count) && !is_kept(palette, tally->color)) best = tally;
    }
    if (!best) return;
    keep(palette, best->color);
  }
}

/// Drops the kept colours' samples, which need nothing more.
static void drop_kept(const flipd_palette *palette, Census *census) {
  size_t left = 0;
  for (size_t i = 0; i < census->tally_count; i++)
    if (!is_kept(palette, census->tallies[i].color)) census->tallies[left++] = census->tallies[i];
  census->tally_count = left;
}

/// Merges the samples in cubes of a side. Returns the number of clusters, or 0 if there would be too many.
static int cluster(const Census *census, int side, liq_histogram_entry *entries) {
  uint32_t cubes[1 << CLUSTER_BITS] = {0};
  uint16_t indices[1 << CLUSTER_BITS];
  Sum sums[MOST_CLUSTERS] = {0};
  uint8_t cube_of[256];
  for (int level = 0; level < 256; level++) cube_of[level] = level / side;
  int count = 0;
  for (const Tally *tally = census->tallies; tally < census->tallies + census->tally_count; tally++) {
    uint32_t color = tally->color;
    uint32_t cube = color_of(cube_of[red_of(color)], cube_of[green_of(color)], cube_of[blue_of(color)]);
    uint32_t slot = slot_of(cube, cubes, CLUSTER_BITS);
    if (!cubes[slot]) {
      if (count == MOST_CLUSTERS) return 0;
      cubes[slot] = cube;
      indices[slot] = count++;
    }
    add_to(&sums[indices[slot]], tally);
  }
  for (int i = 0; i < count; i++) {
    uint32_t mean = mean_of(sums[i]);
    entries[i] = (liq_histogram_entry){{red_of(mean), green_of(mean), blue_of(mean), 255}, sums[i].count};
  }
  return count;
}

/// Fills the rest of the palette by libimagequant. False if that fails, which it does only for lack of memory.
static bool quantize(flipd_palette *palette, const Census *census, int most_colors) {
  liq_histogram_entry entries[MOST_CLUSTERS];
  int count = 0;
  // The cubes grow by about a quarter until the clusters are few enough.
  for (int side = 1; count == 0; side += side / 4 + 1) count = cluster(census, side, entries);
  liq_attr *settings = liq_attr_create();
  if (!settings) return false;
  liq_histogram *histogram = liq_histogram_create(settings);
  liq_result *result = NULL;
  bool succeeded = histogram && liq_set_speed(settings, QUANTIZER_SPEED) == LIQ_OK &&
                   liq_set_max_colors(settings, greater(most_colors - palette->count, 2)) == LIQ_OK &&
                   liq_histogram_add_colors(histogram, settings, entries, count, QUANTIZER_GAMMA) == LIQ_OK &&
                   liq_histogram_quantize(histogram, settings, &result) == LIQ_OK &&
                   liq_set_output_gamma(result, QUANTIZER_GAMMA) == LIQ_OK;
  if (succeeded) {
    const liq_palette *found = liq_get_palette(result);
    for (unsigned i = 0; i < found->count && palette->count < most_colors; i++) {
      liq_color color = found->entries[i];
      flipd_palette_set(palette, palette->count++, color_of(color.r, color.g, color.b));
    }
  }
  if (result) liq_result_destroy(result);
  if (histogram) liq_histogram_destroy(histogram);
  liq_attr_destroy(settings);
  return succeeded;
}

/// Measures the palette's error, and moves each colour that is not kept to the mean of the samples nearest to it.
static void centre(flipd_palette *palette, const Census *census) {
  Sum sums[PALETTE_SIZE] = {0};
  uint64_t error = 0, count = 0;
  for (const Tally *tally = census->tallies; tally < census->tallies + census->tally_count; tally++) {
    int index = flipd_palette_search(palette, tally->color);
    add_to(&sums[index], tally);
    error += (uint64_t)squared_distance(tally->color, palette->colors[index]) * tally->count;
    count += tally->count;
  }
  palette->error = (int)(error / count);
  for (int i = palette->kept_count; i < palette->count; i++)
    if (sums[i].count) flipd_palette_set(palette, i, mean_of(sums[i]));
}

/// Fills an empty palette. False if memory ran out.
static bool choose(flipd_palette *palette, const flipd_gif_frame *frames, size_t count, int most_colors,
                   size_t samples, int rounds) {
  uint32_t colors[PALETTE_SIZE];
  int color_count = flipd_list_colors(frames, count, most_colors, colors);
  if (color_count <= lesser(most_colors, MOST_DRAWN_COLORS)) {
    for (int i = 0; i < color_count; i++) keep(palette, colors[i]);
    return true;
  }
  Census *census = malloc(sizeof(Census));
  if (!census) return false;
  flipd_take_census(frames, count, samples, census);
  int most_kept = greater(most_colors / KEPT_SHARE, 1);
  // A flat corner most likely shows the background, on which a colour that is slightly off would leave trails.
  for (size_t i = count; i > 0 && color_count > most_colors && palette->count < most_kept; i--)
    if (starts_flat(frames[i - 1].pixels, frames[i - 1].width)) keep(palette, frames[i - 1].pixels[0]);
  keep_flat_colors(palette, census, most_kept);
  bool succeeded = true;
  if (color_count <= most_colors) {
    for (int i = 0; i < color_count; i++)
      if (!is_kept(palette, colors[i])) flipd_palette_set(palette, palette->count++, colors[i]);
  } else {
    drop_kept(palette, census);
    // If the samples missed all other colours, those that were met first stand for them.
    if (census->tally_count == 0)
      for (int i = 0; i < most_colors; i++) census->tallies[census->tally_count++] = (Tally){colors[i], 1, 0};
    succeeded = quantize(palette, census, most_colors);
    for (int round = 0; succeeded && round < rounds; round++) centre(palette, census);
  }
  free(census);
  return succeeded;
}

flipd_palette *flipd_palette_create(const flipd_gif_frame *frames, size_t count, int most_colors, size_t samples,
                                    int rounds) {
  flipd_palette *palette = malloc(sizeof(flipd_palette));
  if (!palette) return NULL;
  memset(palette, 0, offsetof(flipd_palette, cache));
  for (int i = 0; i < PALETTE_SIZE; i++) palette->red[i] = FAR_AWAY;
  if (!choose(palette, frames, count, most_colors, samples, rounds)) {
    free(palette);
    return NULL;
  }
  flipd_palette_start_cache(palette);
  return palette;
}

bool flipd_palette_measure(const flipd_palette *palette, const flipd_gif_frame *frames, size_t count, size_t samples,
                           int *error) {
  Census *census = malloc(sizeof(Census));
  if (!census) return false;
  flipd_take_census(frames, count, samples, census);
  uint64_t sum = 0;
  for (const Tally *tally = census->tallies; tally < census->tallies + census->tally_count; tally++) {
    uint32_t nearest = palette->colors[flipd_palette_search(palette, tally->color)];
    sum += (uint64_t)squared_distance(tally->color, nearest) * tally->count;
  }
  *error = census->sample_count ? (int)((sum + census->sample_count - 1) / census->sample_count) : 0;
  free(census);
  return true;
}
