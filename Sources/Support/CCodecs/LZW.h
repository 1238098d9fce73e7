// A lossy LZW for GIF, which no library on Debian offers.
//
// LZW writes one code for each string of pixels that it has met before, so longer strings make a smaller file. Where
// plain LZW must end a string, this one may go on with a colour that is near enough to the wanted one. Any decoder
// reads the result. A writer is for one frame and one thread.
#pragma once
#include "Palette.h"

typedef struct LZW LZW;

/// A row of pixels to be written.
typedef struct {
  size_t count;
  /// The best index for each pixel. Writing replaces it with the index that was taken.
  uint8_t *indices;
  const uint32_t *wanted;
  /// Another colour will do if its squared distance from the wanted one is less than this.
  const uint16_t *limits;
} LZWRow;

/// Null if memory ran out.
LZW *flipd_lzw_create(const flipd_palette *palette, flipd_gif_options options, flipd_sink sink);
/// Writes the next row, which must not be empty.
void flipd_lzw_write(LZW *lzw, LZWRow row);

/// Ends the data, of which there must be some, and frees the writer.
void flipd_lzw_finish(LZW *lzw);

/// A channel's difference counts only up to this cap, so that a score fits 16 bits. A limit may be at most its square.
enum { LZW_DIFFERENCE_CAP = 52, LZW_MOST_LIMIT = LZW_DIFFERENCE_CAP * LZW_DIFFERENCE_CAP };
