#include "LZW.h"

#include <stdlib.h>
#include <string.h>

/// The GIF format fixes these.
enum { MOST_CODE_BITS = 12, CODE_COUNT = 1 << MOST_CODE_BITS, BLOCK_SIZE = 255 };
enum { TABLE_BITS = 15, BUFFERED_BLOCKS = 64, BUFFER_SIZE = BUFFERED_BLOCKS * BLOCK_SIZE };

/// Only a string's latest few continuations are searched for a near colour: as many as one vector holds.
enum { LANE_BITS = 3, LANES = 1 << LANE_BITS };
typedef int16_t Lanes __attribute__((vector_size(2 * LANES)));
typedef uint16_t Scores __attribute__((vector_size(2 * LANES)));

/// The colours that continue one string, and the codes of the longer strings.
typedef struct {
  Lanes red, green, blue, codes;
} Branches;

/// How many strings `looks_ahead` tries from one place.
enum { MOST_TRIES = 48 };

/// What `string` is before the first pixel.
enum { NO_STRING = -1 };

/// A key is an index in its lowest byte, the code of a prefix above that, and a mark that keeps it from being 0.
enum { PREFIX_SHIFT = 8 };
static const uint32_t KEY_IN_USE = 1u << 31;

struct LZW {
  Branches branches[CODE_COUNT];
  /// The code of each string, at the hash of its prefix and last index. A newer string may take an older one's slot,
  /// which costs a few bytes and saves all probing. Slots are never cleared, since `keys` tells which are stale.
  uint16_t table[1 << TABLE_BITS];
  /// Each string's prefix and last index. It is 0 for a code that is not in use.
  uint32_t keys[CODE_COUNT];
  uint8_t branch_counts[CODE_COUNT];

  const flipd_palette *palette;
  flipd_gif_options options;
  flipd_sink sink;
  int index_bits, code_bits, next_code;
  /// The string that is being matched.
  int string;

  /// The bits that do not yet fill a byte of the buffer.
  uint64_t bits;
  int bit_count;
  size_t used;
  uint8_t buffer[BUFFER_SIZE + 4 * sizeof(uint64_t)];
};

/// Gives the sink the buffer's first bytes, as blocks that each begin with their length.
static void flush_blocks(LZW *lzw, size_t count) {
  uint8_t blocks[(BUFFERED_BLOCKS + 1) * (1 + BLOCK_SIZE)];
  size_t length = 0;
  for (size_t start = 0; start < count; start += BLOCK_SIZE) {
    size_t size = count - start < BLOCK_SIZE ? count - start : BLOCK_SIZE;
    blocks[length] = (uint8_t)size;
    memcpy(blocks + length + 1, lzw->buffer + start, size);
    length += 1 + size;
  }
  lzw->sink.write(lzw->sink.context, blocks, length);
  lzw->used -= count;
  memmove(lzw->buffer, lzw->buffer + count, lzw->used + 1);
}

/// Appends a code. It stores a whole word, and then counts only the bytes that are full.
INLINE void write_code(LZW *lzw, int code) {
  uint64_t bits = lzw->bits | (uint64_t)code << lzw->bit_count;
  int count = lzw->bit_count + lzw->code_bits;
  size_t used = lzw->used;
  lzw->bits = bits >> (count & ~7);
  lzw->bit_count = count & 7;
  lzw->used = used + (count >> 3);
  memcpy(lzw->buffer + used, &bits, sizeof bits);
  if (lzw->used >= BUFFER_SIZE) flush_blocks(lzw, BUFFER_SIZE);
}

INLINE int clear_code(const LZW *lzw) { return 1 << lzw->index_bits; }
INLINE int end_code(const LZW *lzw) { return clear_code(lzw) + 1; }
INLINE uint32_t key_of(int string, int index) { return KEY_IN_USE | string << PREFIX_SHIFT | index; }
INLINE uint32_t table_slot(int string, int index) { return string ^ hash_of(index, TABLE_BITS); }

INLINE void forget_branches(LZW *lzw, int code) {
  lzw->branches[code].red = (Lanes){0} + UNUSED_RED;
  lzw->branch_counts[code] = 0;
}

/// Writes the clear code, and forgets every string.
static void reset_dictionary(LZW *lzw) {
  write_code(lzw, clear_code(lzw));
  lzw->code_bits = lzw->index_bits + 1;
  lzw->next_code = end_code(lzw) + 1;
  memset(lzw->keys, 0, sizeof lzw->keys);
  for (int code = 0; code < clear_code(lzw); code++) forget_branches(lzw, code);
}

/// Writes a string, and gives the next code to that string followed by `index`, as the decoder will.
INLINE void end_string(LZW *lzw, int string, int index) {
  write_code(lzw, string);
  int code = lzw->next_code++;
  if (code == CODE_COUNT) return reset_dictionary(lzw);
  // Codes widen by a bit when the new one no longer fits.
  lzw->code_bits += code >> lzw->code_bits;
  lzw->table[table_slot(string, index)] = code;
  lzw->keys[code] = key_of(string, index);
  if (!lzw->options.is_lossy) return;
  forget_branches(lzw, code);
  // The clear index has an unused entry's colour, so it never stands in for another.
  Branches *branches = &lzw->branches[string];
  int lane = lzw->branch_counts[string]++ % LANES;
  branches->red[lane] = lzw->palette->red[index];
  branches->green[lane] = lzw->palette->green[index];
  branches->blue[lane] = lzw->palette->blue[index];
  branches->codes[lane] = code;
}

/// The code of a string followed by an index, or 0.
INLINE int exact_branch(const LZW *lzw, int string, int index) {
  int code = lzw->table[table_slot(string, index)];
  return lzw->keys[code] == key_of(string, index) ? code : 0;
}

INLINE Scores capped_squares(Lanes difference) {
  Lanes size = __builtin_elementwise_min(__builtin_elementwise_abs(difference), (Lanes){0} + LZW_DIFFERENCE_CAP);
  return (Scores)(size * size);
}

/// Each lane's squared distance from a colour, with the lane's number in the lowest bits.
INLINE Scores score_branches(const Branches *branches, uint32_t color) {
  Scores distances = capped_squares(branches->red - (int16_t)red_of(color)) +
                     capped_squares(branches->green - (int16_t)green_of(color)) +
                     capped_squares(branches->blue - (int16_t)blue_of(color));
  return distances << LANE_BITS | (Scores){0, 1, 2, 3, 4, 5, 6, 7};
}

/// The code of the string's best continuation at `x`, or 0.
INLINE int best_branch(const LZW *lzw, int string, const LZWRow *row, size_t x) {
  int code = exact_branch(lzw, string, row->indices[x]);
  if (code || row->limits[x] == 0) return code;
  const Branches *branches = &lzw->branches[string];
  unsigned best = __builtin_reduce_min(score_branches(branches, row->wanted[x]));
  return best >> LANE_BITS < row->limits[x] ? branches->codes[best % LANES] : 0;
}

/// Writes the row from `x` on, and goes on with each string by its best branch.
VECTORIZED void write_greedily(LZW *restrict lzw, LZWRow row, size_t x) {
  int string = lzw->string;
  for (; x < row.count; x++) {
    int code = best_branch(lzw, string, &row, x);
    if (code) {
      string = code;
      row.indices[x] = (uint8_t)lzw->keys[code];
    } else {
      end_string(lzw, string, row.indices[x]);
      string = row.indices[x];
    }
  }
  lzw->string = string;
}

/// A string that matches the pixels before `end`.
typedef struct {
  int string, error;
  size_t end;
} Match;

/// Searches depth first for the longest match that goes on from `start`, and among equals for the nearest.
INLINE Match longest_match(const LZW *lzw, const LZWRow *row, Match start) {
  Match best = start, waiting[MOST_TRIES];
  int tries = 1, count = 1;
  waiting[0] = start;
  while (count > 0) {
    Match match = waiting[--count];
    for (; match.end < row->count; match.end++) {
      size_t x = match.end;
      int code = best_branch(lzw, match.string, row, x);
      if (!code) break;
      if (row->limits[x]) {
        const Branches *branches = &lzw->branches[match.string];
        Scores distances = score_branches(branches, row->wanted[x]) >> LANE_BITS;
        for (int lane = 0; lane < lesser(lzw->branch_counts[match.string], LANES) && tries < MOST_TRIES; lane++) {
          if (distances[lane] >= row->limits[x] || branches->codes[lane] == code) continue;
          waiting[count++] = (Match){branches->codes[lane], match.error + distances[lane], x + 1};
          tries++;
        }
        int index = (uint8_t)lzw->keys[code];
        if (index < lzw->palette->count) match.error += squared_distance(lzw->palette->colors[index], row->wanted[x]);
      }
      match.string = code;
    }
    if (match.end > best.end || (match.end == best.end && match.error < best.error)) best = match;
  }
  return best;
}

/// Writes the row from `x` on, in the longest strings that can be found.
VECTORIZED void write_looking_ahead(LZW *restrict lzw, LZWRow row, size_t x) {
  while (x < row.count) {
    Match match = longest_match(lzw, &row, (Match){.string = lzw->string, .end = x});
    int code = match.string;
    for (size_t place = match.end; place > x; place--) {
      row.indices[place - 1] = (uint8_t)lzw->keys[code];
      code = lzw->keys[code] >> PREFIX_SHIFT & (CODE_COUNT - 1);
    }
    lzw->string = match.string;
    if (match.end == row.count) return;
    end_string(lzw, match.string, row.indices[match.end]);
    lzw->string = row.indices[match.end];
    x = match.end + 1;
  }
}

LZW *flipd_lzw_create(const flipd_palette *palette, flipd_gif_options options, flipd_sink sink) {
  LZW *lzw = aligned_alloc(sizeof(Branches), (sizeof(LZW) / sizeof(Branches) + 1) * sizeof(Branches));
  if (!lzw) return NULL;
  memset(lzw, 0, sizeof(LZW));
  lzw->palette = palette;
  lzw->options = options;
  lzw->sink = sink;
  lzw->index_bits = flipd_palette_bits(palette);
  lzw->code_bits = lzw->index_bits + 1;
  lzw->string = NO_STRING;
  sink.write(sink.context, &(uint8_t){lzw->index_bits}, 1);
  reset_dictionary(lzw);
  return lzw;
}

void flipd_lzw_write(LZW *lzw, LZWRow row) {
  size_t x = 0;
  if (lzw->string == NO_STRING) lzw->string = row.indices[x++];
  if (lzw->options.looks_ahead && lzw->options.is_lossy)
    write_looking_ahead(lzw, row, x);
  else
    write_greedily(lzw, row, x);
}

void flipd_lzw_finish(LZW *lzw) {
  // The decoder adds a string after the last code too, and may widen its codes for that.
  write_code(lzw, lzw->string);
  if (lzw->next_code < CODE_COUNT) lzw->code_bits += lzw->next_code >> lzw->code_bits;
  write_code(lzw, end_code(lzw));
  lzw->used += lzw->bit_count > 0;
  flush_blocks(lzw, lzw->used);
  lzw->sink.write(lzw->sink.context, &(uint8_t){0}, 1);
  free(lzw);
}
