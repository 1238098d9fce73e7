// Row kernels. Unless a name says otherwise, a pixel is premultiplied B, G, R, A: llvmpipe's fast format.
//
// No kernel has any state, so any thread may call them.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void flipd_from_rgb(const uint8_t *source, uint8_t *target, size_t count);
void flipd_from_straight_rgba(const uint8_t *source, uint8_t *target, size_t count);
void flipd_to_rgb(const uint8_t *source, uint8_t *target, size_t count);
void flipd_to_straight_rgba(const uint8_t *source, uint8_t *target, size_t count);

/// Whether each of `count` pixels, of BGRA or RGBA, has an alpha of 255.
bool flipd_is_opaque(const void *pixels, size_t count);

enum { FLIPD_PLANE_WEIGHT_BITS = 13 };

/// How planes of Y, U and V stand for colours. The weights are in units of 2^-FLIPD_PLANE_WEIGHT_BITS.
typedef struct {
  int16_t black, luma, red_from_v, green_from_u, green_from_v, blue_from_u;
  bool has_chroma_on_left;
} flipd_plane_coding;

/// Converts a whole frame of 4:2:0, whose sides are even and whose planes follow one another.
void flipd_from_planes(const uint8_t *planes, size_t width, size_t height, flipd_plane_coding coding, uint8_t *target);

/// Red, green and blue are looked up in twelve bits, light is in units of 2^-FLIPD_LIGHT_BITS of white, and the
/// matrix's weights are in units of 2^-FLIPD_MATRIX_BITS.
enum { FLIPD_LIGHT_STEPS = 4096, FLIPD_LIGHT_BITS = 14, FLIPD_MATRIX_BITS = 12 };

/// Converts a frame of ten bits a sample, in colours other than sRGB's. `light` takes each of FLIPD_LIGHT_STEPS values
/// to linear light, the three rows of `matrix` take that to sRGB's primaries, and `levels` has the sRGB byte for each
/// light from black up to and including white.
void flipd_from_10_bit_planes(const uint16_t *planes, size_t width, size_t height, flipd_plane_coding coding,
                              const int16_t *light, const int16_t *matrix, const uint8_t *levels, uint8_t *target);

/// Makes each of `height` rows of `width` pixels a column.
void flipd_transpose(const uint8_t *source, size_t width, size_t height, uint8_t *target);

/// Averages two rows of `count` pixels.
void flipd_halve_down(const uint8_t *upper, const uint8_t *lower, uint8_t *target, size_t count);
/// Averages two rows and each pair of their pixels. An odd last pixel stands alone, so that nothing shifts.
void flipd_halve_both(const uint8_t *upper, const uint8_t *lower, uint8_t *target, size_t count);

/// Filters with [w, 256 - 2w, w] / 256 along each axis, giving the pixels `start` to `start + count` of the middle
/// row. Pixels outside the row's `width` repeat its ends. `scratch` holds 4 * (count + 2) values.
void flipd_soften(const uint8_t *above, const uint8_t *middle, const uint8_t *below, long width, long start,
                  long count, int across, int down, int16_t *scratch, uint8_t *target);
