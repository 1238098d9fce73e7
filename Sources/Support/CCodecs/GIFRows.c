// Decides, row by row, which pixels of a GIF's frame are written, and how far each may stray from its nearest colour.
//
// A pixel that is left out gets the clear index, so the frame before shows through, and runs of those compress well. A
// pixel whose source is unchanged is always left out. With a tolerance, so is one that this piece has written and that
// - still has that source to within a level, or already shows its nearest colour, or
// - shows a colour within the tolerance, and whose source changes again within the piece.
// So a pixel's last change in a piece is always written, and each piece starts afresh. No error builds up, and moving
// things leave no trail.
//
// Each step is a loop over a whole row, so that it vectorizes. All of it runs on the caller's thread.
#include <stdlib.h>
#include <string.h>

#include "LZW.h"

/// The most levels of error that a pixel passes to the row below.
enum { ERROR_CAP = 24 };

/// The squared distance of two colours that differ by one level in each channel.
enum { ONE_LEVEL_DISTANCE = 3 };

/// An unchanged pixel may be written to make a string longer, if others this near on both its sides have changed.
enum { NEIGHBOURHOOD = 2 };

typedef struct {
  flipd_palette *palette;
  size_t count;
  /// As in `flipd_gif_options`.
  int tolerance;
  int16_t diffused_share;
  int dither_size;

  // These have an entry for each pixel of the row.

  /// 1 if the source has changed, and otherwise 0. It has a margin on both sides.
  uint8_t *changes;
  /// The source with its dither. An exact colour, which no other may replace, has 0 as its highest byte.
  uint32_t *wanted;
  /// What the palette is searched for, and then the colours of `indices`.
  uint32_t *colors;
  uint8_t *indices;
  uint16_t *limits;
  /// The error that the row above passes down, for each byte of a pixel. It has a margin on both sides.
  int16_t *errors;
  /// Room for three rows of squared distances.
  int32_t *distances;
  /// A row of clear pixels.
  uint32_t *empty;
} Rows;

INLINE void mark_changes(Rows *rows, const uint32_t *restrict pixels, const uint32_t *restrict before) {
  uint8_t *restrict changes = rows->changes;
  size_t count = rows->count;
  for (size_t x = 0; x < count; x++) changes[x] = pixels[x] != before[x];
}

/// Adds the errors of the three pixels above. None is passed sideways, so that a whole row can be done at once.
INLINE void add_diffused_error(Rows *rows, const uint8_t *restrict source) {
  uint8_t *restrict wanted = (uint8_t *)rows->wanted;
  const int16_t *restrict errors = rows->errors;
  ptrdiff_t count = 4 * rows->count;
  int16_t share = rows->diffused_share;
  for (ptrdiff_t i = 0; i < count; i++) {
    int16_t quarters = errors[i - 4] + 2 * errors[i] + errors[i + 4];
    // Quarters times sixteenths are sixty-fourths, which are rounded to levels.
    int16_t level = source[i] + ((int16_t)(quarters * share + 32) >> 6);
    wanted[i] = level < 0 ? 0 : level > 255 ? 255 : level;
  }
}

/// Moves a level by up to half of `size` either way.
INLINE int dithered(int level, int8_t noise, int size) { return clamped(level + ((noise * size + 128) >> 8), 0, 255); }

/// Adds the R2 sequence, which is even, like blue noise, and a pure function of the place.
INLINE void add_fixed_dither(Rows *rows, const uint32_t *restrict pixels, size_t left, size_t y) {
  // The sequence's two steps, in 65,536ths of its cycle. The phases are in 256ths.
  const uint32_t across = 49472, down = 37345, green_phase = 64, blue_phase = 32;
  uint32_t *restrict wanted = rows->wanted;
  uint32_t count = (uint32_t)rows->count, start = (uint32_t)(left * across + y * down);
  int size = rows->dither_size;
  for (uint32_t x = 0; x < count; x++) {
    uint32_t noise = (start + x * across) >> 8;
    uint32_t color = color_of(dithered(red_of(pixels[x]), (int8_t)noise, size),
                              dithered(green_of(pixels[x]), (int8_t)(noise + green_phase), size),
                              dithered(blue_of(pixels[x]), (int8_t)(noise + blue_phase), size));
    // A clear pixel stays clear, so that no colour is taken for it.
    wanted[x] = color & (pixels[x] | COLOR_BITS);
  }
}

/// Sets `colors` to those of the indices that were written.
INLINE void look_up_colors(Rows *rows) {
  const uint32_t *restrict palette = rows->palette->colors;
  const uint8_t *restrict indices = rows->indices;
  uint32_t *restrict colors = rows->colors;
  size_t count = rows->count;
  for (size_t x = 0; x < count; x++) colors[x] = palette[indices[x]];
}

/// Sets `indices` and `colors` to the palette's nearest to `wanted`. An exact colour loses its dither.
INLINE void find_nearest(Rows *rows, const uint32_t *restrict pixels) {
  flipd_palette *palette = rows->palette;
  uint32_t *restrict wanted = rows->wanted, *restrict colors = rows->colors;
  uint8_t *restrict indices = rows->indices;
  size_t count = rows->count;
  uint32_t mask = palette->search_mask;
  for (size_t x = 0; x < count; x++) colors[x] = search_key(wanted[x], mask);
  if (palette->exact_count > 0) {
    for (size_t x = 0; x < count; x++)
      if (is_exact(palette, pixels[x])) colors[x] = wanted[x] = pixels[x] & COLOR_BITS;
  }
  for (size_t x = 0; x < count; x++) {
    uint8_t index = nearest_index(palette, colors[x]);
    indices[x] = index;
    colors[x] = palette->colors[index];
  }
}

/// The squared distances of two rows of colours. A channel counts only up to a cap, which is beyond any limit.
INLINE void measure_distances(const uint32_t *a, const uint32_t *b, size_t count, int32_t *restrict distances) {
  typedef uint16_t Halves __attribute__((vector_size(sizeof(WideBytes))));
  typedef uint32_t Words __attribute__((vector_size(sizeof(WideBytes)), aligned(1), may_alias));
  const size_t lanes = sizeof(Words) / sizeof(uint32_t);
  const WideBytes cap = (WideBytes)((Words){0} + LZW_DIFFERENCE_CAP * (uint32_t)EACH_CHANNEL);
  size_t x = 0;
  for (; x + lanes <= count; x += lanes) {
    WideBytes first = *(const WideBytes *)(a + x), second = *(const WideBytes *)(b + x);
    WideBytes sizes = __builtin_elementwise_max(first, second) - __builtin_elementwise_min(first, second);
    Halves pairs = (Halves)__builtin_elementwise_min(sizes, cap);
    Words squares = (Words)((pairs & 255) * (pairs & 255) + (pairs >> 8) * (pairs >> 8));
    *(Words *)(distances + x) = (squares & 0xffff) + (squares >> 16);
  }
  for (; x < count; x++) distances[x] = squared_distance(a[x], b[x]);
}

/// Leaves pixels out, and says how far each of the others may stray.
INLINE void set_limits(Rows *rows, const uint32_t *restrict pixels, const uint32_t *restrict last,
                       const uint32_t *restrict shown, const uint32_t *restrict sources) {
  const uint8_t *restrict changes = rows->changes;
  const uint32_t *restrict wanted = rows->wanted, *restrict nearest = rows->colors;
  uint8_t *restrict indices = rows->indices, clear = rows->palette->count;
  uint16_t *restrict limits = rows->limits;
  size_t count = rows->count;
  int tolerance = rows->tolerance;
  if (tolerance == 0) {
    for (size_t x = 0; x < count; x++) indices[x] = changes[x] ? indices[x] : clear;
    return;
  }
  int32_t *to_nearest = rows->distances, *to_shown = to_nearest + count, *drift = to_shown + count;
  measure_distances(wanted, nearest, count, to_nearest);
  measure_distances(wanted, shown, count, to_shown);
  measure_distances(pixels, sources, count, drift);
#pragma clang loop vectorize(assume_safety)
  for (ptrdiff_t x = 0; x < (ptrdiff_t)count; x++) {
    int is_amid_changes = (changes[x - 1] | changes[x - 2]) & (changes[x + 1] | changes[x + 2]);
    bool may_stray = ((changes[x] | is_amid_changes) != 0) & (wanted[x] >= OPAQUE);
    int limit = lesser(to_nearest[x] + tolerance, LZW_MOST_LIMIT);
    bool is_up_to_date = (drift[x] <= ONE_LEVEL_DISTANCE) | (shown[x] == nearest[x]);
    bool is_tolerable = (pixels[x] != last[x]) & (to_shown[x] < limit);
    bool is_left_out = !changes[x] | (may_stray & (shown[x] != 0) & (is_up_to_date | is_tolerable));
    uint8_t index = indices[x];
    limits[x] = may_stray ? limit : 0;
    indices[x] = is_left_out ? clear : index;
  }
}

/// Notes in the canvas what was written, and fills in the colours of the pixels that were left out.
INLINE void update_canvas(Rows *rows, const uint32_t *restrict pixels, uint32_t *restrict shown,
                          uint32_t *restrict sources) {
  const uint16_t *restrict limits = rows->limits;
  uint32_t *restrict colors = rows->colors;
  size_t count = rows->count;
  for (size_t x = 0; x < count; x++) {
    uint32_t color = colors[x];
    // All ones for a pixel that was left out. Masks vectorize, where branches would not.
    uint32_t left_out = -(uint32_t)(color == 0);
    sources[x] = (sources[x] & left_out) | (pixels[x] & ~left_out);
    shown[x] = color | (shown[x] & left_out);
    colors[x] = limits[x] ? shown[x] : color;
  }
}

/// Sets the errors that this row passes to the next.
INLINE void measure_errors(Rows *rows) {
  const uint32_t *restrict wanted = rows->wanted;
  uint32_t *restrict colors = rows->colors;
  int16_t *restrict errors = rows->errors;
  size_t count = rows->count;
  // A pixel whose shown colour is not known passes on no error, and alpha never does.
  for (size_t x = 0; x < count; x++) {
    uint32_t want = wanted[x];
    colors[x] = colors[x] ? (colors[x] & COLOR_BITS) | (want & OPAQUE) : want;
  }
  for (size_t i = 0; i < 4 * count; i++) {
    int16_t error = ((const uint8_t *)wanted)[i] - ((const uint8_t *)colors)[i];
    errors[i] = error < -ERROR_CAP ? -ERROR_CAP : error > ERROR_CAP ? ERROR_CAP : error;
  }
}

VECTORIZED void write_rows(Rows *rows, flipd_gif_frame frame, flipd_gif_canvas canvas, LZW *lzw) {
  for (size_t y = frame.box.top; y < frame.box.bottom; y++) {
    size_t start = y * frame.width + frame.box.left;
    const uint32_t *pixels = frame.pixels + start;
    mark_changes(rows, pixels, frame.before ? frame.before + start : rows->empty);
    if (rows->diffused_share)
      add_diffused_error(rows, (const uint8_t *)pixels);
    else
      add_fixed_dither(rows, pixels, frame.box.left, y);
    find_nearest(rows, pixels);
    if (canvas.shown)
      set_limits(rows, pixels, canvas.last + start, canvas.shown + start, canvas.sources + start);
    else
      set_limits(rows, pixels, pixels, rows->empty, rows->empty);
    flipd_lzw_write(lzw, (LZWRow){rows->count, rows->indices, rows->wanted, rows->limits});
    look_up_colors(rows);
    if (canvas.shown) update_canvas(rows, pixels, canvas.shown + start, canvas.sources + start);
    measure_errors(rows);
  }
}

bool flipd_gif_compress(flipd_gif_frame frame, flipd_gif_canvas canvas, flipd_palette *palette,
                        flipd_gif_options options, flipd_sink sink) {
  Rows rows = {
      .palette = palette,
      .count = frame.box.right - frame.box.left,
      .tolerance = options.tolerance,
      .diffused_share = options.diffused_share,
      .dither_size = options.dither_size,
  };
  // One allocation holds the arrays, the widest entries first, each with room for margins.
  size_t room = rows.count + 2 * NEIGHBOURHOOD;
  enum { CHANNELS = 4, DISTANCE_ROWS = 3 };
  size_t words = 3 + DISTANCE_ROWS;  // wanted, colors, empty and distances
  size_t halves = 1 + CHANNELS;      // limits and errors
  size_t bytes = 2;                  // indices and changes
  uint32_t *memory = calloc(room, words * sizeof(uint32_t) + halves * sizeof(int16_t) + bytes);
  if (!memory) return false;
  rows.wanted = memory;
  rows.colors = rows.wanted + room;
  rows.distances = (int32_t *)(rows.colors + room);
  rows.empty = (uint32_t *)(rows.distances + DISTANCE_ROWS * room);
  rows.errors = (int16_t *)(rows.empty + room) + CHANNELS;
  rows.limits = (uint16_t *)(rows.empty + room) + CHANNELS * room;
  rows.indices = (uint8_t *)(rows.limits + room);
  rows.changes = rows.indices + room + NEIGHBOURHOOD;
  LZW *lzw = flipd_lzw_create(palette, options, sink);
  if (lzw) {
    write_rows(&rows, frame, canvas, lzw);
    flipd_lzw_finish(lzw);
  }
  free(memory);
  return lzw != NULL;
}
