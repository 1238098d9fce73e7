// GIF's LZW, which may go on with a string whose next colour is near enough to the wanted one.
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
} Choices;

/// Null if memory ran out.
LZW *flipd_lzw_create(const flipd_palette *palette, flipd_gif_options options, flipd_sink sink);
/// Writes the next row, which must not be empty.
void flipd_lzw_write(LZW *lzw, Choices row);

/// Ends the data, of which there must be some, and frees the writer.
void flipd_lzw_finish(LZW *lzw);

/// A channel's difference counts only up to `LZW_REACH`, so that a score fits 16 bits. A limit may be at most its
/// square.
enum { LZW_REACH = 52, LZW_MOST_LIMIT = LZW_REACH * LZW_REACH };
