// Converts between RGB of three bytes a pixel and pixels of four bytes. Other kernels inline these.
#pragma once
#include "Vectors.h"

/// The channels of the pixels that have four bytes. Encoders work in RGBA, and llvmpipe in BGRA.
typedef enum { ORDER_RGBA, ORDER_BGRA } ChannelOrder;

/// A vector holds eight pixels of four bytes. Over RGB it reaches into the eleventh pixel, so the last pixels of a row
/// are converted one by one.
enum { PIXELS_IN_VECTOR = 8, RGB_PIXELS_TOUCHED = 11 };

/// How far ahead of the stores the target is fetched. A frame is too large to be in the cache already.
enum { PREFETCHED_BYTES = 1024 };

// The indices for __builtin_shufflevector. `PIXEL` gives those of one pixel, and `red` is where a pixel of four bytes
// has its red. An index of 32 takes a byte of the second vector, and one of -1 leaves the byte undefined.
#define EIGHT_PIXELS(PIXEL, red) \
  PIXEL(0, red), PIXEL(1, red), PIXEL(2, red), PIXEL(3, red), PIXEL(4, red), PIXEL(5, red), PIXEL(6, red), PIXEL(7, red)
#define PACKED(i, red) 4 * i + red, 4 * i + 1, 4 * i + 2 - red
#define UNPACKED(i, red) 3 * i + red, 3 * i + 1, 3 * i + 2 - red, 32 + 4 * i + 3
#define EIGHT_UNDEFINED -1, -1, -1, -1, -1, -1, -1, -1

enum { RED_IN_RGBA = 0, RED_IN_BGRA = 2 };

INLINE size_t red_offset(ChannelOrder order) { return order == ORDER_RGBA ? RED_IN_RGBA : RED_IN_BGRA; }

/// Drops the alpha of `count` pixels.
INLINE void pack_rgb(const uint8_t *restrict source, ChannelOrder order, uint8_t *restrict target, size_t count) {
  size_t i = 0;
  // Each store writes eight bytes too many, which the next pixels then overwrite.
  for (; i + RGB_PIXELS_TOUCHED <= count; i += PIXELS_IN_VECTOR) {
    WideBytes pixels = *(const WideBytes *)(source + 4 * i);
    __builtin_prefetch(target + 3 * i + PREFETCHED_BYTES, 1);
    *(WideBytes *)(target + 3 * i) =
        order == ORDER_RGBA
            ? __builtin_shufflevector(pixels, pixels, EIGHT_PIXELS(PACKED, RED_IN_RGBA), EIGHT_UNDEFINED)
            : __builtin_shufflevector(pixels, pixels, EIGHT_PIXELS(PACKED, RED_IN_BGRA), EIGHT_UNDEFINED);
  }
  size_t red = red_offset(order);
  for (; i < count; i++) {
    target[3 * i] = source[4 * i + red];
    target[3 * i + 1] = source[4 * i + 1];
    target[3 * i + 2] = source[4 * i + 2 - red];
  }
}

/// Gives `count` pixels of RGB an alpha of 255.
INLINE void unpack_rgb(const uint8_t *restrict source, uint8_t *restrict target, ChannelOrder order, size_t count) {
  const WideBytes opaque = ~(WideBytes){0};
  size_t i = 0;
  for (; i + RGB_PIXELS_TOUCHED <= count; i += PIXELS_IN_VECTOR) {
    WideBytes pixels = *(const WideBytes *)(source + 3 * i);
    *(WideBytes *)(target + 4 * i) =
        order == ORDER_RGBA ? __builtin_shufflevector(pixels, opaque, EIGHT_PIXELS(UNPACKED, RED_IN_RGBA))
                            : __builtin_shufflevector(pixels, opaque, EIGHT_PIXELS(UNPACKED, RED_IN_BGRA));
  }
  size_t red = red_offset(order);
  for (; i < count; i++)
    ((Word *)target)[i] = OPAQUE | source[3 * i + 2 - red] << 16 | source[3 * i + 1] << 8 | source[3 * i + red];
}
