// The encoders' hot loops.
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

/// BT.709.
void flipd_to_video_yuv(flipd_image image, flipd_planes planes);

/// BT.601.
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
  /// 0 to 100: how far a pixel may stray from its nearest colour to make the file smaller.
  int lossy;
  /// The default `lossy`, for which the tolerance is tuned. It is above 0.
  int usual_lossy;
  /// Whether a pixel's error is made up for in the next row. Without that, the dither is a fixed pattern.
  bool diffuses;
  /// Whether to search for the longest string of near colours, and not take the nearest at each step.
  bool looks_ahead;
  /// Whether the frame may be seen for long, and so is worth more bytes.
  bool lasts;
} flipd_gif_options;

/// Copies an image to `width * height` such pixels. One that is less than half opaque becomes clear.
void flipd_gif_import(flipd_image image, uint32_t *pixels);

/// Whether a pixel is clear that was not before. A GIF can show that only by wiping the frame before.
bool flipd_gif_uncovers(const uint32_t *pixels, const uint32_t *before, size_t count);

/// Chooses at most `most_colors` (2 to 255) from about `samples` of the pixels that the frames change, and then
/// improves them `rounds` times. Null if memory ran out.
flipd_palette *flipd_palette_create(const flipd_gif_frame *frames, size_t count, int most_colors, size_t samples,
                                    int rounds);

/// Sets `error` to the mean squared distance of some frames' new pixels from their nearest colours, rounded up.
/// False if memory ran out.
bool flipd_palette_measure(const flipd_palette *palette, const flipd_gif_frame *frames, size_t count, size_t samples,
                           int *error);

void flipd_palette_destroy(flipd_palette *palette);

/// The number of colours, which is also the index of the clear one.
int flipd_palette_count(const flipd_palette *palette);
uint32_t flipd_palette_color(const flipd_palette *palette, int index);

/// The bits of an index, for a colour table of `1 << bits` entries that includes the clear one.
int flipd_palette_bits(const flipd_palette *palette);

/// Writes a frame's image data: the code size, the blocks and their terminator. False if memory ran out.
bool flipd_gif_compress(flipd_gif_frame frame, flipd_gif_canvas canvas, flipd_palette *palette,
                        flipd_gif_options options, flipd_sink sink);
