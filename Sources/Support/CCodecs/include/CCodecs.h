// The encoders' vector kernels. FlipCodecs makes the decisions, and passes them in as numbers.
//
// No kernel starts a thread or has global state. A palette and a canvas are written to, so each is for one thread at a
// time.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Rows of RGB or straight RGBA, `stride` bytes apart.
typedef struct {
  const uint8_t *bytes;
  size_t width, height, channels, stride;
} flipd_image;

/// A rectangle of pixels. The right and the bottom edge lie just outside it.
typedef struct {
  size_t left, top, right, bottom;
} flipd_box;

/// Takes encoded bytes as they are made.
typedef struct {
  void *context;
  void (*write)(void *context, const uint8_t *bytes, size_t count);
} flipd_sink;

// YUV

/// Planes of limited-range 4:2:0, each with both sides rounded up to even. `alpha` may be null.
typedef struct {
  uint8_t *luma, *blue, *red, *alpha;
} flipd_planes;

/// Converts by BT.709, with sharpened chroma.
void flipd_to_video_yuv(flipd_image image, flipd_planes planes);

/// Converts by BT.601, as WebP requires.
void flipd_to_webp_yuv(flipd_image image, flipd_planes planes);

// PNG

/// The filters, by their numbers in the format.
typedef enum { FLIPD_PNG_SUB = 1, FLIPD_PNG_UP, FLIPD_PNG_AVERAGE, FLIPD_PNG_PAETH } flipd_png_filter;

enum { FLIPD_PNG_LONGEST_SPAN = 2048 };

/// Filters `count` pixels of the row `y`, at most the longest span, and writes the first `channels` of each.
void flipd_png_filter_span(flipd_image image, size_t left, size_t y, size_t count, size_t channels,
                           flipd_png_filter filter, uint8_t *target);

/// About the bits that filtered bytes will take once they are deflated.
uint32_t flipd_png_estimate_bits(const uint8_t *bytes, size_t count);

// GIF. A pixel is a word with red in its lowest byte. Its highest byte is 255, unless it is clear and all are 0.

/// One frame to be written.
typedef struct {
  const uint32_t *pixels;
  /// The source of what the canvas holds before this frame. Null for an empty canvas.
  const uint32_t *before;
  /// The width of the canvas.
  size_t width;
  flipd_box box;
} flipd_gif_frame;

/// What a piece's frames have written so far. All may be null, and then fewer pixels are left out.
typedef struct {
  /// The colour that each pixel was given, or 0, and its source at that time.
  uint32_t *shown, *sources;
  /// The source of the piece's last frame.
  const uint32_t *last;
} flipd_gif_canvas;

typedef struct flipd_palette flipd_palette;

typedef struct {
  /// By how much a colour's squared distance may pass that of the nearest.
  int tolerance;
  /// The share of a pixel's error that the row below makes up for, in sixteenths. With 0, a fixed pattern dithers.
  int diffused_share;
  /// The size of that pattern, in levels from its lowest to its highest.
  int dither_size;
  /// Whether a string may go on with a near colour.
  bool is_lossy;
  /// Whether to search for the longest string of near colours, and not take the nearest at each step.
  bool looks_ahead;
} flipd_gif_options;

/// Copies an image to `width * height` GIF pixels. One that is less than half opaque becomes clear.
void flipd_gif_import(flipd_image image, uint32_t *pixels);

/// Whether a pixel is clear that was not before. A GIF can show that only by wiping the frame before.
bool flipd_gif_clears_pixels(const uint32_t *pixels, const uint32_t *before, size_t count);

/// An empty palette, with room for 255 colours. Null if memory ran out.
flipd_palette *flipd_palette_create(void);
void flipd_palette_destroy(flipd_palette *palette);

void flipd_palette_append(flipd_palette *palette, uint32_t color);
/// Replaces a colour that is not exact.
void flipd_palette_set(flipd_palette *palette, int index, uint32_t color);

/// A pixel with an exact colour is never dithered, nor swapped for a near colour. These come before all other colours.
void flipd_palette_append_exact(flipd_palette *palette, uint32_t color);
bool flipd_palette_is_exact(const flipd_palette *palette, uint32_t color);
int flipd_palette_exact_count(const flipd_palette *palette);

/// The index of the nearest colour, found without the cache.
int flipd_palette_search(const flipd_palette *palette, uint32_t color);

/// Readies the cache of searches, once the colours are final. It ignores so many of each channel's lowest bits.
void flipd_palette_prepare_cache(flipd_palette *palette, int ignored_bits);

/// The number of colours, which is also the index of the clear one.
int flipd_palette_count(const flipd_palette *palette);
uint32_t flipd_palette_color(const flipd_palette *palette, int index);

/// The bits of an index, for a colour table of `1 << bits` entries that includes the clear one.
int flipd_palette_bits(const flipd_palette *palette);

/// Writes a frame's image data: the code size, the blocks and their terminator. False if memory ran out.
bool flipd_gif_compress(flipd_gif_frame frame, flipd_gif_canvas canvas, flipd_palette *palette,
                        flipd_gif_options options, flipd_sink sink);
